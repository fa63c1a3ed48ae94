//! The schema of one column, from what is declared of it and from its cells.

use super::roles::ColumnSpec;
use super::{design, feature, target};
use crate::column::RawColumn;
use crate::fault::InputError;
use crate::formats::Header;
use crate::schema::{ColumnKind, ColumnSchema, Role};

/// It may turn the numbers of `raw` into labels.
pub fn infer_column(
    header: &Header,
    spec: &ColumnSpec,
    raw: Option<&mut RawColumn>,
    warnings: &mut Vec<InputError>,
) -> Result<ColumnSchema, InputError> {
    let mut schema = ColumnSchema {
        missing: spec.missing.clone(),
        reason: spec.reason.map(str::to_owned),
        ..ColumnSchema::new(
            &header.names[spec.index],
            spec.role,
            ColumnKind::Unread,
            spec.source,
        )
    };
    match (spec.role, raw) {
        (Role::Unused, _) | (_, None) => schema.missing.clear(),
        (Role::Feature, Some(raw)) => feature::infer(header, spec, raw, &mut schema, warnings)?,
        (Role::Target(_), Some(raw)) => target::infer(header, spec, raw, &mut schema, warnings)?,
        (_, Some(raw)) => design::infer(header, spec, raw, &mut schema, warnings)?,
    }
    Ok(schema)
}
