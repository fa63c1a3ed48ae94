//! The schema of one column, from what is declared of it and from its cells.

use super::question::{Question, Remarks, SpecLine};
use super::roles::ColumnSpec;
use super::{design, feature, target};
use crate::column::RawColumn;
use crate::fault::InputError;
use crate::formats::Header;
use crate::schema::{ColumnKind, ColumnSchema, Role};

/// It may turn the numbers of `raw` into labels. `decimal` is the file's mark. A feature that cannot
/// be read is a question, and is unused meanwhile, so that the others can be judged.
pub fn infer_column(
    header: &Header,
    spec: &ColumnSpec,
    raw: Option<&mut RawColumn>,
    decimal: char,
    remarks: &mut Remarks,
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
    let Some(raw) = raw.filter(|_| spec.role != Role::Unused) else {
        schema.missing.clear();
        return Ok(schema);
    };
    if spec.role == Role::Feature && spec.identifies.is_none() {
        if let Err(error) = feature::infer(header, spec, raw, decimal, &mut schema, remarks) {
            let answers = vec![SpecLine::new("drop", &[&schema.name], "to do without it")];
            remarks.questions.push(Question {
                error,
                answers,
                is_clear_for: Vec::new(),
            });
            (schema.role, schema.kind) = (Role::Unused, ColumnKind::Unread);
        }
        return Ok(schema);
    }
    raw.finish(header, decimal);
    let infer = if matches!(spec.role, Role::Target(_)) {
        target::infer
    } else {
        design::infer
    };
    infer(header, spec, raw, &mut schema, &mut remarks.warnings).map(|()| schema)
}
