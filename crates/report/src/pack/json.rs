//! Reads back whatever serde_json wrote.
//!
//! It writes a number that is not finite as `null`, which it then refuses for a number. Here that is NaN.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Error, Map, Value};

pub fn write(content: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(content).expect("records are plain data");
    line.push(b'\n');
    line
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    T::deserialize(NullAsNan(serde_json::from_slice(bytes)?))
}

struct NullAsNan(Value);

fn entries<'de>(
    map: Map<String, Value>,
) -> MapDeserializer<'de, impl Iterator<Item = (NullAsNan, NullAsNan)>, Error> {
    let entry = |(key, value)| (NullAsNan(Value::String(key)), NullAsNan(value));
    MapDeserializer::new(map.into_iter().map(entry))
}

impl IntoDeserializer<'_, Error> for NullAsNan {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for NullAsNan {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor)
            }
            Value::Object(map) => entries(map).deserialize_any(visitor),
            other => other.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_f64(f64::NAN),
            other => other.deserialize_f64(visitor),
        }
    }

    /// As a map's key, a number is text.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0.as_str().and_then(|text| text.parse().ok()) {
            Some(number) => visitor.visit_u64(number),
            None => self.0.deserialize_u64(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(map) => visitor.visit_enum(MapAccessDeserializer::new(entries(map))),
            other => other.deserialize_enum(name, variants, visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 f32 char str string bytes byte_buf unit unit_struct seq
        tuple tuple_struct map struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn numbers_come_back_to_the_bit_and_nan_as_nan() {
        type Nested = BTreeMap<usize, Result<(Vec<f64>, Option<f64>), String>>;
        let nested = Nested::from([(7, Ok((vec![0.1 + 0.2, f64::NAN, -0.0, 5e-324], None)))]);
        let read: Nested = super::read(&super::write(&nested)).unwrap();
        assert_eq!(format!("{read:?}"), format!("{nested:?}"));
    }
}
