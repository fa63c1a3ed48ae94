//! What writers note in a Parquet file beyond its types: row labels, categories and orders.

use std::collections::HashSet;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use polars::prelude::{ArrowDataType, ArrowField};
use polars_parquet::parquet::metadata::{ColumnChunkMetadata, FileMetadata};
use polars_parquet::parquet::read::{BasicDecompressor, PageReader};
use serde_json::Value;

use super::arrow;
use super::declared::Declared;
use super::file::open_file;

/// Room for the largest dictionary page that writers make by default.
const DICTIONARY_BYTES: u64 = 1 << 21;
/// They store a column's categories as its dictionary. Others list values as they meet them.
const KEEP_DICTIONARIES: [&str; 3] = ["parquet-cpp", "fastparquet", "nanoparquet"];

pub struct Notes<'a> {
    path: &'a Path,
    metadata: &'a FileMetadata,
    pub pandas: Value,
}

impl<'a> Notes<'a> {
    pub fn new(path: &'a Path, metadata: &'a FileMetadata) -> Self {
        let entry = metadata
            .key_value_metadata()
            .iter()
            .flatten()
            .find(|entry| entry.key == "pandas");
        let pandas = entry.and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok());
        Self {
            path,
            metadata,
            pandas: pandas.unwrap_or_default(),
        }
    }

    pub fn declared(&self, field: &ArrowField) -> Declared {
        let of_polars = field
            .metadata
            .as_ref()
            .and_then(|all| all.get("_PL_ENUM_VALUES2"));
        if let Some(order) = of_polars.and_then(|listed| enum_values(listed)) {
            return Declared::Ordered(order);
        }
        match (arrow::of_type(&field.dtype), self.is_ordered(field)) {
            (Declared::Text, Some(is_ordered)) if let Some(labels) = self.categories(field) => {
                match is_ordered {
                    true => Declared::Ordered(labels),
                    false => Declared::Categorical(labels),
                }
            }
            // Of numbers, the file keeps no list.
            (Declared::Nothing, Some(false)) => Declared::Categorical(Vec::new()),
            (declared, _) => declared,
        }
    }

    /// `None` unless the column holds categories.
    fn is_ordered(&self, field: &ArrowField) -> Option<bool> {
        if let ArrowDataType::Dictionary(.., is_ordered) = field.dtype {
            return (!arrow::has_key(field, "_PL_CATEGORICAL")).then_some(is_ordered);
        }
        let mut columns = self.pandas["columns"].as_array()?.iter();
        let column = columns.find(|column| column["field_name"] == *field.name.as_str())?;
        column["metadata"]["ordered"].as_bool()
    }

    fn categories(&self, field: &ArrowField) -> Option<Vec<String>> {
        let writer = self.metadata.created_by.as_ref()?;
        KEEP_DICTIONARIES
            .iter()
            .find(|name| writer.contains(*name))?;
        let (mut labels, mut seen) = (Vec::new(), HashSet::new());
        for group in &self.metadata.row_groups {
            let own = self.dictionary(group.columns_under_root_iter(&field.name)?.next()?)?;
            labels.extend(own.into_iter().filter(|label| seen.insert(label.clone())));
        }
        Some(labels)
    }

    /// Each text follows its length.
    fn dictionary(&self, column: &ColumnChunkMetadata) -> Option<Vec<String>> {
        let (mut file, mut bytes) = (open_file(self.path).ok()?, Vec::new());
        let range = column.byte_range();
        file.seek(SeekFrom::Start(range.start)).ok()?;
        let length = (range.end - range.start).min(DICTIONARY_BYTES);
        file.take(length).read_to_end(&mut bytes).ok()?;
        let pages = PageReader::new(
            Cursor::new(bytes.into()),
            column,
            Vec::new(),
            DICTIONARY_BYTES as usize,
        );
        let page = BasicDecompressor::new(pages, Vec::new())
            .read_dict_page()
            .ok()??;
        let mut rest = &page.buffer[..];
        let next = |_| {
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            String::from_utf8(rest.split_off(..length as usize)?.to_vec()).ok()
        };
        (0..page.num_values).map(next).collect()
    }
}

/// From `3;low4;high`.
fn enum_values(mut listed: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    while let Some((length, rest)) = listed.split_once(';') {
        let value;
        (value, listed) = rest.split_at_checked(length.parse().ok()?)?;
        values.push(value.to_owned());
    }
    Some(values)
}
