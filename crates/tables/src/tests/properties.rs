//! Random tables, with a fixed seed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::parse::bins;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn any_dialect_gives_back_the_values_that_were_written(
        rows in vec((proptest::option::of(-1e9..1e9f64), "x[a-z,;\"|é \n]{0,5}x"), 2..12),
        separator in select(&b",;\t| "[..]),
        line_end in select(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')][..]),
        (quote_all, decimal_comma, utf16) in any::<(bool, bool, bool)>(),
    ) {
        let style = if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::NonNumeric };
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(separator).terminator(line_end).quote_style(style);
        let mut writer = builder.from_writer(Vec::new());
        writer.write_record(["number", "text", "grade"]).unwrap();
        for (index, (number, text)) in rows.iter().enumerate() {
            let number = number.map_or("NA".to_owned(), |number| format!("{number:e}"));
            let number = number.replace('.', if decimal_comma { "," } else { "." });
            writer.write_record([&number, text, &(index % 2).to_string()]).unwrap();
        }
        let mut bytes = writer.into_inner().unwrap();
        if utf16 {
            let text = format!("\u{feff}{}", String::from_utf8(bytes).unwrap());
            bytes = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }

        let data = Case::csv(bytes).data();
        prop_assert_eq!(data.rows(), rows.len());
        let categories = data.frame.columns[1].labels().unwrap();
        for (read, (number, text)) in data.frame.cells.rows().into_iter().zip(&rows) {
            prop_assert_eq!(Some(read[0]).filter(|value| !value.is_nan()), *number);
            prop_assert_eq!(&categories[read[1] as usize], text);
        }
    }

    #[test]
    fn a_damaged_text_file_gives_a_sound_data_set_or_a_remedy(
        edits in vec((any::<proptest::sample::Index>(), select(&b",;\"' \t\r\n\0\xff.e-9x{}%@"[..])), 1..6),
        is_arff: bool,
    ) {
        let arff = "@relation r\n@attribute a real\n@attribute grade {1,2}\n@data\n1,1\n{0 2, 1 2}\n'3',1\n";
        let mut bytes = if is_arff { arff } else { CLEAN }.as_bytes().to_vec();
        for (index, byte) in edits {
            *index.get_mut(&mut bytes) = byte;
        }
        match Case::csv(bytes).load() {
            Ok(Loaded { data, .. }) => {
                let target = &data.targets[0];
                prop_assert_eq!(data.frame.cells.dim(), (target.values.len(), data.frame.columns.len()));
                prop_assert!(data.frame.cells.iter().all(|value| !value.is_infinite()));
                prop_assert!(target.values.iter().all(|&rank| rank < target.labels.len() as f64));
            }
            Err(error) => prop_assert!(error.remedy.is_some(), "{error}"),
        }
    }

    #[test]
    fn bins_agree_with_interpolated_quantiles(values in vec(-20..20i32, 2..60), count in 2..9usize) {
        let mut sorted = values.clone();
        sorted.sort_unstable();
        // Each edge times `count`, which keeps the interpolation exact.
        let edges: Vec<i32> = (1..count).map(|bin| {
            let (below, part) = (bin * (sorted.len() - 1) / count, bin * (sorted.len() - 1) % count);
            sorted[below] * count as i32 + part as i32 * (sorted[below + 1] - sorted[below])
        }).collect();
        let bin_of = |value: &i32| edges.iter().filter(|&&edge| edge < value * count as i32).count();
        let mut filled: Vec<_> = sorted.iter().map(bin_of).collect();
        filled.dedup();

        let mut ranks: Vec<_> = values.iter().map(|&value| f64::from(value)).collect();
        prop_assert_eq!(bins::cut(&mut ranks, count).0.len(), filled.len());
        for (value, rank) in values.iter().zip(ranks) {
            prop_assert_eq!(filled[rank as usize], bin_of(value));
        }
    }
}
