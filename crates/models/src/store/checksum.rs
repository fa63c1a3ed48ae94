//! A checksum of JSON values, and not of their spelling: spacing, key order and the way that a number
//! is written may change, in an editor or in a later JSON library, without harm.
//!
//! It is the BLAKE3 hash of a tag and eight bytes for each value, followed by what the value holds,
//! with the entries of an object in the order of their keys. All versions have the same.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Shorter pieces are joined. Longer ones are never copied, so packed arrays take no memory here.
const LONG: usize = 128;

/// The bytes to hash for any JSON value, in pieces.
#[derive(Default)]
pub struct Canonical<'de>(Vec<Cow<'de, [u8]>>);

impl<'de> Canonical<'de> {
    pub fn checksum(self) -> String {
        let mut hasher = blake3::Hasher::new();
        self.0.iter().for_each(|piece| _ = hasher.update(piece));
        hasher.finalize().to_hex().to_string()
    }

    fn copy(&mut self, bytes: &[u8]) {
        match self.0.last_mut() {
            Some(Cow::Owned(last)) => last.extend_from_slice(bytes),
            _ => self.0.push(bytes.to_vec().into()),
        }
    }

    fn push(&mut self, piece: Cow<'de, [u8]>) {
        match piece.len() < LONG {
            true => self.copy(&piece),
            false => self.0.push(piece),
        }
    }

    fn append(&mut self, other: Self) {
        for mut piece in other.0 {
            if let Cow::Owned(bytes) = &mut piece
                && bytes.len() >= LONG
            {
                bytes.shrink_to_fit();
            }
            self.push(piece);
        }
    }

    fn mark(&mut self, tag: u8, number: u64) {
        let mut mark = [tag; 9];
        mark[1..].copy_from_slice(&number.to_le_bytes());
        self.copy(&mark);
    }

    fn text(&mut self, text: Cow<'de, [u8]>) {
        self.mark(b's', text.len() as u64);
        self.push(text);
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Canonical<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut canonical = Canonical::default();
        deserializer.deserialize_any(&mut canonical)?;
        Ok(canonical)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Canonical<'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Canonical<'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.mark(b'n', 0);
        Ok(())
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<(), E> {
        self.mark(b'b', flag.into());
        Ok(())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        // Adding zero gives -0 the bits of 0.
        self.mark(b'f', (number + 0.0).to_bits());
        Ok(())
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<(), E> {
        self.text(text.as_bytes().into());
        Ok(())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.text(text.as_bytes().to_vec().into());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (mut items, mut count) = (Canonical::default(), 0);
        while list.next_element_seed(&mut items)?.is_some() {
            count += 1;
        }
        self.mark(b'a', count);
        self.append(items);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut entries: Vec<(String, Canonical)> = Vec::new();
        while let Some(entry) = object.next_entry()? {
            entries.push(entry);
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        self.mark(b'o', entries.len() as u64);
        for (key, value) in entries {
            self.text(key.into_bytes().into());
            self.append(value);
        }
        Ok(())
    }
}
