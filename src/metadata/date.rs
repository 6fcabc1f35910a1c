//! Dates as intervals, so that a partial or ambiguous date orders documents only where that is
//! certain.

use std::sync::LazyLock;

use jiff::civil;
use regex::Regex;

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// The largest UTC offset of any time zone.
const MAX_UTC_OFFSET: i64 = 14 * HOUR;

const MONTH_NAMES: &str =
    "january february march april may june july august september october november december";
const WEEKDAY_NAMES: &str = "monday tuesday wednesday thursday friday saturday sunday";

const SEPARATORS: &str = "-/.,年月日년월일";

/// Splits a timestamp into its date, time and zone.
static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)^
        (?<date>.*[0-9日]) (?:t|[\ ,]+(?:at\ )?)
        (?<hour>[0-9]{1,2}) : (?<minute>[0-5][0-9]) (?: :(?<second>[0-5][0-9]|60) (?:[.,][0-9]+)? )?
        \ ?(?<meridiem>[ap]m)?
        \ ?(?<utc>z|utc?|gmt)?
        (?: (?<sign>[+-]) (?<offset_hour>[01][0-9]) (?: :?(?<offset_minute>[0-5][0-9]) )?
            \ ?(?:\(.*\)|\[.*\])? )?
    $";
    Regex::new(pattern).expect("the pattern is constant")
});

/// A half-open interval of seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    start: i64,
    end: i64,
    /// Whether the seconds are UTC. Otherwise they are local time in an unknown zone.
    is_utc: bool,
    /// Whether the day and the month can be exchanged. The interval then spans both readings.
    is_ambiguous: bool,
}

#[derive(Clone, Copy)]
enum Token {
    Year(i16),
    /// One or two digits.
    Number(i8),
    Month(i8),
}

impl Date {
    pub fn parse(value: &str) -> Option<Self> {
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let Some(captures) = value.contains(':').then(|| TIMESTAMP.captures(&value)).flatten()
        else {
            return Self::parse_calendar_date(&value);
        };
        let date = Self::parse_calendar_date(&captures["date"])?;
        let get_text = |name| captures.name(name).map(|group| group.as_str());
        let get_number = |name| get_text(name).and_then(|digits| digits.parse::<i64>().ok());
        let hour = match (get_number("hour")?, get_text("meridiem")) {
            (hour @ 0..24, None) => hour,
            (hour @ 1..=12, Some(meridiem)) => hour % 12 + if meridiem == "pm" { 12 } else { 0 },
            _ => return None,
        };
        let sign = if get_text("sign") == Some("-") { -1 } else { 1 };
        let utc_offset = get_number("offset_hour")
            .map(|hours| sign * (hours * HOUR + get_number("offset_minute").unwrap_or(0) * MINUTE))
            .or(get_text("utc").map(|_| 0));
        let (second, duration) = get_number("second").map_or((0, MINUTE), |second| (second, 1));
        let time = hour * HOUR + get_number("minute")? * MINUTE + second - utc_offset.unwrap_or(0);
        (date.is_ambiguous || date.end - date.start == DAY).then_some(Self {
            start: date.start + time,
            end: date.end - DAY + time + duration,
            is_utc: utc_offset.is_some(),
            ..date
        })
    }

    /// Whether all of it precedes all of `other`. Dates without a zone share one unknown zone.
    pub fn is_before(self, other: Self) -> bool {
        let margin = if self.is_utc == other.is_utc { 0 } else { MAX_UTC_OFFSET };
        self.end + margin <= other.start
    }

    /// A total order that agrees with [`is_before`](Self::is_before): the time by which the
    /// document is known to have existed.
    pub fn get_sort_key(self) -> i64 {
        self.end
    }

    fn parse_calendar_date(value: &str) -> Option<Self> {
        use Token::{Month, Number, Year};
        if value.len() == 8 && value.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self::parse_calendar_date(&[&value[..4], &value[4..6], &value[6..]].join("-"));
        }
        let words = value.split(|c| c == ' ' || SEPARATORS.contains(c));
        let words =
            words.filter(|word| !word.is_empty() && find_name(WEEKDAY_NAMES, word).is_none());
        match words.map(parse_token).collect::<Option<Vec<_>>>()?[..] {
            [Year(year)] => Self::from_days(year, 1, 1, |date| date.days_in_year()),
            [Year(year), Number(month) | Month(month)]
            | [Number(month) | Month(month), Year(year)] => {
                Self::from_days(year, month, 1, |date| date.days_in_month().into())
            }
            [Year(year), Number(month) | Month(month), Number(day)]
            | [Number(day), Month(month), Year(year)]
            | [Month(month), Number(day), Year(year)] => Self::from_days(year, month, day, |_| 1),
            [Number(first), Number(second), Year(year)] => {
                let readings = [(first, second), (second, first)]
                    .map(|(month, day)| Self::from_days(year, month, day, |_| 1));
                readings.into_iter().flatten().reduce(|a, b| Self {
                    start: a.start.min(b.start),
                    end: a.end.max(b.end),
                    is_utc: false,
                    is_ambiguous: a != b,
                })
            }
            _ => None,
        }
    }

    fn from_days(
        year: i16,
        month: i8,
        day: i8,
        count_days: fn(civil::Date) -> i16,
    ) -> Option<Self> {
        let date = civil::Date::new(year, month, day).ok()?;
        let start = date.duration_since(civil::date(1970, 1, 1)).as_secs();
        let end = start + i64::from(count_days(date)) * DAY;
        Some(Self { start, end, is_utc: false, is_ambiguous: false })
    }
}

fn parse_token(word: &str) -> Option<Token> {
    if let Some(index) = find_name(MONTH_NAMES, word) {
        return Some(Token::Month(index as i8 + 1));
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|it| word.strip_suffix(it));
    let digits =
        Some(digits.unwrap_or(word)).filter(|it| it.bytes().all(|b| b.is_ascii_digit()))?;
    match digits.len() {
        1 | 2 => digits.parse().ok().map(Token::Number),
        // Databases write the year 0001 for a missing date.
        4 if !digits.starts_with('0') => digits.parse().ok().map(Token::Year),
        _ => None,
    }
}

/// The index of the one of `names` that `word` is, or abbreviates to three letters or more.
fn find_name(names: &str, word: &str) -> Option<usize> {
    names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
}

/// A message, if `value` is not one unambiguous date.
pub fn describe_date_problem(value: &str) -> Option<String> {
    const MAX_QUOTED_CHARS: usize = 60;
    let problem = match Date::parse(value) {
        Some(Date { is_ambiguous: false, .. }) => return None,
        Some(_) => {
            "is ambiguous: the day or the month may come first, so it is earlier or later only \
             where both readings agree"
        }
        None if value.split(|c| c == ' ' || SEPARATORS.contains(c)).all(|it| it.len() <= 3)
            && value.ends_with(|c: char| c.is_ascii_digit()) =>
        {
            "is ambiguous and is ignored: it has no four-digit year"
        }
        None => "is not a recognized date and is ignored",
    };
    let value: String = value.chars().take(MAX_QUOTED_CHARS).collect();
    Some(format!("the date \"{value}\" {problem}; write it as YYYY-MM-DD, YYYY-MM or YYYY"))
}
