//! CSV, TSV and Parquet.

use serde_json::json;

use super::{assert_not_read, found, refused};
use crate::support::Sandbox;

const CSV: &str = "id,text,year\na,\"Café, \"\"tide\"\" mill\",2019\nb,Second,\n";

#[test]
fn spreadsheet_exports_give_the_same_records() {
    let expected = [
        json!({"id": "a", "text": "Café, \"tide\" mill", "year": "2019"}),
        json!({"id": "b", "text": "Second"}),
    ];
    let replace_delimiter =
        |delimiter| CSV.replace(',', delimiter).replace(&format!("é{delimiter}"), "é,");
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("a.csv", CSV.into()),
        ("a.csv", CSV.trim_end().into()),
        ("a.csv", CSV.replace('\n', "\r").into()),
        ("a.csv", CSV.replace('\n', ",\r\n,,,\r\n").into()),
        ("a.csv", CSV.replace("id,text", "ID, Text ").into()),
        ("a.csv", format!("\u{feff}Essays,,\n\n{CSV}id,text,year\n").into()),
        ("a.csv", format!("sep=;\n{}", replace_delimiter(";")).into()),
        ("a.csv", encoding_rs::WINDOWS_1252.encode(CSV).0.into_owned()),
        ("a.TSV", replace_delimiter("\t").into()),
        ("a.csv", utf16(format!("\u{feff}{}", replace_delimiter("\t")))),
    ] {
        sandbox.write(name, &content);
        let records = sandbox.reports(&format!("extract {name} --encoding windows-1252"));
        assert_eq!(records, expected, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn quoted_cells_round_trip() {
    let mut random = fastrand::Rng::with_seed(2);
    let alphabet = ['"', ',', ';', '\t', '\n', '\r', ' ', 'é'];
    let texts: Vec<String> = (0..500)
        .map(|_| (0..random.usize(..300)).filter_map(|_| random.choice(alphabet)).collect())
        .collect();
    let expected: Vec<_> =
        (0..).zip(&texts).map(|(id, text)| json!({"id": format!("{id}"), "text": text})).collect();
    for (name, delimiter) in [("a.csv", ','), ("a.tsv", '\t')] {
        let mut content = format!("id{delimiter}text\n");
        for (id, text) in texts.iter().enumerate() {
            content += &format!("{id}{delimiter}\"{}\"\n", text.replace('"', "\"\""));
        }
        assert!(
            Sandbox::new().write(name, content).reports(&format!("extract {name}")) == expected
        );
    }
}

#[test]
fn quotation_marks_are_text_in_an_unquoted_tsv() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tsv", "text\n\"Wait\n\"Stop,\" he said\n");
    let expected = [
        json!({"id": "a.tsv#1", "text": "\"Wait"}),
        json!({"id": "a.tsv#2", "text": "\"Stop,\" he said"}),
    ];
    assert_eq!(sandbox.reports("extract a.tsv"), expected);
}

#[test]
fn a_missing_or_ambiguous_column_is_one_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "key,body\n1,text\n2,b\n");
    let message = assert_not_read(&sandbox, "a.csv", &["a.csv"]);
    assert!(message.contains(r#"(columns: "key", "body"); use --text-field"#), "{message}");
    let message = assert_not_read(&sandbox, "a.csv --text-field body --id-field name", &["a.csv"]);
    assert!(message.contains("--id-field"), "{message}");
    assert_eq!(found(&sandbox, "a.csv --text-field body --id-field key"), ["1", "2"]);
    assert!(refused("a.csv", "text,text\na,b\n", "malformed").contains("2 columns"));
}

#[test]
fn malformed_rows_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,text\na,one, two\nb,valid\nc\nd,\"truncated\ne,last\n");
    assert_eq!(found(&sandbox, "a.csv"), ["b"]);
    let expected = ["a.csv, record 1", "a.csv, record 3", "a.csv, record 4"];
    let message = assert_not_read(&sandbox, "a.csv", &expected);
    assert!(message.contains("3 cells under 2 columns") && message.contains("not closed"));
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_rows_are_documents() {
    let expected = [
        json!({"id": "7", "text": "First\n\néén tide mill", "score": "0", "day": "2019-04-12"}),
        json!({"id": "8", "text": "Second", "score": "-1.5"}),
        json!({"id": "9", "text": "a third\nrecord"}),
    ];
    for name in ["records-snappy.parquet", "records-zstd.parquet"] {
        let (sandbox, bytes) = (Sandbox::new(), super::fixture(name));
        sandbox.write("a.parquet", &bytes);
        let records = sandbox.reports("extract a.parquet --text-field title --text-field text");
        assert_eq!(records, expected);
        assert_not_read(&sandbox, "a.parquet", &["a.parquet, record 2"]);
        assert_not_read(&sandbox, "a.parquet --text-field body", &["a.parquet"]);
        refused("a.parquet", &bytes[..bytes.len() / 2], "malformed");
    }
}

#[test]
#[cfg(feature = "parquet")]
fn corrupt_parquet_files_do_not_end_the_run() {
    let original = super::fixture("records-snappy.parquet");
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(3));
    for index in 0..500 {
        let mut bytes = original.clone();
        bytes[random.usize(..original.len())] = random.u8(..);
        sandbox.write(&format!("s/{index}.parquet"), bytes);
    }
    let run = sandbox.write("s/last.txt", "last").run("extract s");
    assert!(run.status == Some(3) && run.stdout.ends_with("last"), "{:?}", run.status);
}

#[test]
#[cfg(feature = "parquet")]
fn a_deeply_nested_parquet_schema_does_not_overflow_the_stack() {
    // A footer whose schema has a root, `depth` nested groups and one column.
    let create_file = |element_count_varint: &[u8], depth| {
        let footer = [
            b"\x15\x02\x19\xFC",
            element_count_varint,
            b"\x48\x01r\x15\x02\0",
            &b"\x35\0\x18\x01g\x15\x02\0".repeat(depth),
            b"\x15\x02\x25\0\x18\x01x\0\x16\0\x19\x0C\0",
        ]
        .concat();
        [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
    };
    refused("a.parquet", create_file(b"\xC2\x9A\x0C", 200_000), "oversized");
    assert!(refused("a.parquet", create_file(b"\x90\x4E", 9998), "oversized").contains("nested"));
    assert!(refused("a.parquet", create_file(b"\x34", 50), "malformed").contains("no column"));
}
