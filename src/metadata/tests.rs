use jiff::{Timestamp, tz};

use super::date::{Date, describe_date_problem};
use super::moodle::{Submission, are_namesakes};
use super::values::ValueSet;

#[track_caller]
fn parse_date(value: &str) -> Date {
    Date::parse(value).unwrap_or_else(|| panic!("{value} is not a date"))
}

#[track_caller]
fn has_overlap(field: &str, a: &str, b: &str) -> bool {
    let (a, b) = (ValueSet::parse(field, a), ValueSet::parse(field, b));
    assert_eq!(a.overlaps(&b), b.overlaps(&a), "{a:?} and {b:?}");
    a.overlaps(&b)
}

#[test]
fn spellings_of_one_date_are_equal() {
    let groups = [
        "2024-03-25|2024/3/25|2024.03.25|20240325|25/03/2024|3/25/2024|25.3.2024|25-Mar-2024|\
         25 March 2024|March 25th, 2024|Monday, 25 MARCH 2024|2024年3月25日| 2024-03-25\u{a0}",
        "2024-09|2024/9|09/2024|Sept. 2024|2024 Sep",
        "2024-04-04|04/04/2024",
        "2024-03-25T14:05|2024-03-25 14:05|Monday, 25 March 2024, 2:05 PM|25 March 2024 at 2:05pm",
        "2024-03-25 00:05|3/25/2024 12:05 AM",
        "2024-03-25T23:30:00Z|2024-03-26T05:00:00.25+05:30|2024-03-25 18:30:00 -05|\
         2024-03-25 23:30:00 UTC|Tue, 26 Mar 2024 00:30:00 +0100 (CET)|\
         2024-03-26T00:30:00+01:00[Europe/Paris]",
    ];
    for group in groups {
        let expected = parse_date(group.split('|').next().unwrap());
        for value in group.split('|') {
            assert_eq!((parse_date(value), describe_date_problem(value)), (expected, None));
        }
    }
}

#[test]
fn date_problems_name_their_cause() {
    for (values, expected) in [
        ("01/02/2024|1.2.2024|1/2/2024 9:00", "the day or the month may come first"),
        ("01/02/24|Mar-24|1-Mar-24", "no four-digit year"),
        (
            "45352|1711324800|2023-02-29|2024-13|2019-2020|0001-01-01|n.d.|spring 2024|2024 10:00|\
             2024-03-25 24:00|2024-03-25 13:00 pm|2024-03-25 10:00 XYZ|+024|2024-+3",
            "not a recognized date",
        ),
    ] {
        for value in values.split('|') {
            let message = describe_date_problem(value).unwrap_or_default();
            assert!(message.contains(expected) && message.contains(value), "{value}: {message}");
        }
    }
}

#[test]
fn date_is_earlier_only_when_certain() {
    for (a, b, expected) in [
        ("2023", "2024-01-01", true),
        ("2024", "2024-12-31", false),
        ("2024-02", "2024-02-29", false),
        ("2024-02", "2024-03", true),
        ("2024-03-01", "2024-03-01 23:59", false),
        ("2024-03-01 10:00", "2024-03-01 10:00:59", false),
        ("2024-03-01 10:00", "2024-03-01 10:01", true),
        ("2024-03-02T01:00+09:00", "2024-03-01T20:00Z", true),
        ("2024-03-01", "2024-03-02T05:00Z", false),
        ("2024-03-01", "2024-03-02T14:00Z", true),
        ("01/02/2024", "2024-01-15", false),
        ("01/02/2024", "2024-02-02", true),
        ("2024-01-01", "01/02/2024", true),
        ("1000", "9999-12-31 23:59:60", true),
    ] {
        assert_eq!(parse_date(a).is_before(parse_date(b)), expected, "{a} before {b}");
        assert!(!parse_date(b).is_before(parse_date(a)), "{b} before {a}");
    }
}

#[test]
fn date_order_agrees_with_the_underlying_instants() {
    const FORMATS: [&str; 6] = ["%Y", "%B %Y", "%d/%m/%Y", "%F", "%F %I:%M %p", "%FT%T%:z"];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let (local_hours, range) = (rng.i8(-12..=14), 10_i64.pow(rng.u32(1..9)));
        let [a, b] = [(); 2].map(|()| {
            let instant = Timestamp::from_second(1_704_067_200 + rng.i64(-range..range)).unwrap();
            let format = FORMATS[rng.usize(..FORMATS.len())];
            let hours = if format.ends_with('z') { rng.i8(-12..=14) } else { local_hours };
            let value =
                instant.to_zoned_datetime(tz::offset(hours).to_time_zone()).strftime(format);
            (instant, parse_date(&value.to_string()), format.ends_with('z'))
        });
        if a.1.is_before(b.1) {
            assert!(a.0 < b.0 && a.1.get_sort_key() < b.1.get_sort_key(), "{a:?}, {b:?}");
        } else {
            assert!(!(a.2 && b.2 && a.0 < b.0), "{a:?}, {b:?}");
        }
    }
}

/// One list of (given, family) names in each supported style.
fn format_author_lists(people: &[(&str, &str)]) -> Vec<String> {
    let natural = Vec::from_iter(people.iter().map(|(given, family)| format!("{given} {family}")));
    let inverted =
        Vec::from_iter(people.iter().map(|(given, family)| format!("{family}, {given}")));
    let objects = people.iter().map(|it| serde_json::json!({"given": it.0, "family": it.1}));
    let mut lists = vec![
        serde_json::to_string(&natural).unwrap(),
        serde_json::to_string(&inverted).unwrap(),
        serde_json::to_string(&Vec::from_iter(people.iter().map(|it| [it.1, it.0, ""]))).unwrap(),
        serde_json::to_string(&Vec::from_iter(objects)).unwrap(),
        format!("['{}']", natural.join("', '")),
        natural.join(" ; ").to_uppercase(),
        natural.join(" and "),
        inverted.join("; "),
        inverted.join(" AND "),
    ];
    if let [others @ .., last] = &natural[..]
        && others.len() >= 2
    {
        let others = others.join(", ");
        lists.extend([", ", " and ", ", & "].map(|separator| [&others, separator, last].concat()));
        lists.push(format!("{}; and {last}", others.replace(',', ";")));
    }
    lists
}

#[test]
fn author_lists_overlap_exactly_when_they_share_a_person() {
    let mut people = Vec::new();
    for given in ["Givena", "Givena Givenb", "G.", "G. H.", "G.-H.", "Givené H."] {
        people
            .extend(["Familya", "Familyb", "Familya Familyb", "de Familyc"].map(|it| (given, it)));
    }
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..4000 {
        let [a, b] = [(); 2].map(|()| {
            rng.shuffle(&mut people);
            let selected = people[..rng.usize(1..5)].to_vec();
            (rng.choice(format_author_lists(&selected)).unwrap(), selected)
        });
        let expected = a.1.iter().any(|person| b.1.contains(person));
        assert_eq!(has_overlap("authors", &a.0, &b.0), expected, "{} and {}", a.0, b.0);
    }
}

#[test]
fn values_are_split_only_where_certain() {
    for (field, a, b, expected) in [
        ("author", " Author É ", "author  e\u{301}", true),
        ("author", "Familya, G., Familyb, H. I., & Familyc, J.", "H.I. Familyb", true),
        ("author", "Familya, G., Familyb, H.", "Familyc, G., Familyd, H.", false),
        ("author", "Author A, Author B", "Author B", true),
        ("author", "Author A, Author B", "Author C, Author A", true),
        ("author", "Author A, Author B, Author C et al.", "Author C", true),
        ("author", "Author A, Jr., Author B, Author C", "Author B", true),
        ("author", "Familya, Jr., Given", "Familyb, Jr., Given", false),
        ("author", "Givena and Givenb", "Givena and Givenc", false),
        ("author", "Givena and Givenb", "givena AND givenb", true),
        ("author", "Author A (Unit X, Town Y, Land Z)", "Author B (Unit W, Town Y, Land Z)", false),
        ("author", "Author A and others", "Author B and others", false),
        ("author", "Author A; et al.", "Author B; et al.", false),
        ("author", "Unknown", "unknown", false),
        ("author", "[]", "[]", false),
        ("author", r#"[{"name": null}]"#, r#"[{"name": null}]"#, false),
        ("author", r#"[{"name": "A", "unit": "X"}]"#, r#"[{"name": "B", "unit": "X"}]"#, false),
        ("author", "作者甲、作者乙", "作者乙", true),
        ("Student IDs", "s1, s2", "s1, s3", true),
        ("series", "[1, 2]", "2", true),
        ("series", "a; b", "B", true),
        ("series", "Art History and Social Policy", "Public Law and Social Policy", false),
        ("course", "Biology 1, Spring term, Main campus", "Law 2, Spring term, Main campus", false),
        ("course", "-", "-", false),
    ] {
        assert_eq!(has_overlap(field, a, b), expected, "{field}: {a} and {b}");
    }
}

#[test]
fn parsers_accept_any_text() {
    let pieces = Vec::from_iter("1|2024|:|-|,| |é|年|[|]|(|'|\"|;| and |t|pm|+|th|.|İ".split('|'));
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let value: String = (0..rng.usize(..10)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        assert!(Date::parse(&value).is_none_or(|date| !date.is_before(date)), "{value}");
        let is_empty = ValueSet::parse("author", &value).is_empty();
        assert!(is_empty || has_overlap("author", &value, &value), "{value}");
    }
}

#[test]
fn moodle_author_is_the_outermost_name() {
    for (path, expected) in [
        ("a.zip/Student A_101_assignsubmission_file_/essay.pdf", Some("Student A")),
        ("a/Student A_101_assignsubmission_onlinetext/onlinetext.html", Some("Student A")),
        ("Student_A_101_assignsubmission_file_essay.pdf", Some("Student_A")),
        ("a/A_1_assignsubmission_file_/B_2_assignsubmission_file_/essay.pdf", Some("A")),
        ("a/A_1_assignsubmission_file_B_2_assignsubmission_file_.pdf", Some("A")),
        ("a/Participant_101_assignsubmission_file_/essay.pdf", None),
        ("a/Участник_101_assignsubmission_file_/essay.pdf", None),
        ("a/Default group_assignsubmission_file/essay.pdf", None),
        ("a/Student A_101/essay.pdf", None),
    ] {
        assert_eq!(Submission::find(path).and_then(|it| it.get_author()), expected, "{path}");
    }
}

#[test]
fn namesakes_are_recognized_within_one_export() {
    let check = |other, author| are_namesakes(["x/A_1_assignsubmission_file/a", other], author);
    assert!(check("x/A_2_assignsubmission_file/a", "A"));
    assert!(!check("x/A_2_assignsubmission_file/a", "s1043"));
    assert!(!check("x/A_1_assignsubmission_onlinetext/a", "A"));
    assert!(!check("y/A_2_assignsubmission_file/a", "A"));
}
