//! Arrays of numbers, each as one string.

use std::fmt;
use std::marker::PhantomData;

use base64::Engine;
use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use ndarray::{Array1, Array2};
use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::stored::Stored;

/// Base64 of its items, end to end in [postcard's wire format]: floats are little-endian, and whole
/// numbers take as few bytes as they need. An item may be a tuple, an option or an enum of numbers.
/// No length is stored, so a file cannot claim more than it holds.
///
/// It also reads a plain JSON list, which is what versions 1 and 2 have in its place.
///
/// [postcard's wire format]: https://postcard.jamesmunns.com/wire-format
pub struct Packed<T>(Vec<u8>, PhantomData<T>);

impl<T: Serialize> Packed<T> {
    fn push(&mut self, item: &T) {
        postcard::to_io(item, &mut self.0).expect("numbers can be written to memory");
    }
}

impl<T: DeserializeOwned> Packed<T> {
    /// `None` unless the bytes are whole items.
    pub fn unpack(self) -> Option<Vec<T>> {
        let (mut items, mut rest) = (Vec::new(), &self.0[..]);
        while !rest.is_empty() {
            let (item, after) = postcard::take_from_bytes(rest).ok()?;
            items.push(item);
            rest = after;
        }
        items.shrink_to_fit();
        Some(items)
    }
}

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T: Serialize> FromIterator<T> for Packed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut packed = Self::default();
        items.into_iter().for_each(|item| packed.push(&item));
        packed.0.shrink_to_fit();
        packed
    }
}

impl<T> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Base64Display::new(&self.0, &BASE64_STANDARD))
    }
}

impl<'de, T: Serialize + Deserialize<'de>> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, T: Serialize + Deserialize<'de>> Visitor<'de> for Packed<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of numbers")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        let bytes = BASE64_STANDARD.decode(text).map_err(E::custom)?;
        Ok(Self(bytes, PhantomData))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.push(&item);
        }
        Ok(self)
    }
}

impl<W, S: Stored<W> + Serialize + DeserializeOwned> Stored<Vec<W>> for Packed<S> {
    fn of(working: &Vec<W>) -> Self {
        working.iter().map(S::of).collect()
    }

    fn restore(self) -> Option<Vec<W>> {
        self.unpack()?.restore()
    }
}

/// A vector or a matrix, row-major.
#[derive(Serialize, Deserialize)]
#[serde(bound = "T: Serialize + DeserializeOwned")]
pub struct Array<T> {
    dim: Vec<usize>,
    data: Packed<T>,
}

macro_rules! stores_array {
    ($($array:ident),*) => {$(
        impl<W, S: Stored<W> + Serialize + DeserializeOwned> Stored<$array<W>> for Array<S> {
            fn of(working: &$array<W>) -> Self {
                Self {
                    dim: working.shape().to_vec(),
                    data: working.iter().map(S::of).collect(),
                }
            }

            fn restore(self) -> Option<$array<W>> {
                let array = ndarray::Array::from_shape_vec(self.dim, self.data.restore()?);
                array.ok()?.into_dimensionality().ok()
            }
        }
    )*};
}
stores_array!(Array1, Array2);
