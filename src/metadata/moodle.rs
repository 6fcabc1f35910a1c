//! The names that Moodle gives to the submissions of an assignment export.
//!
//! A submission is `NAME_NUMBER_assignsubmission_TYPE`, as a directory or as the prefix of a file
//! name. `NUMBER` identifies a participant or a group within one assignment only.

use super::values::normalize_value;

const MARKER: &str = "_assignsubmission_";

/// Under anonymous grading, every `NAME` is the word "participant" in the grader's language.
const ANONYMOUS_NAMES: &str = "participant|participante|partecipante|partaidea|teilnehmer|\
    teilnehmerin|teilnehmer in|deelnemer|deltagare|deltager|deltaker|osallistuja|osaleja|dalyvis|\
    dalībnieks|uczestnik|účastník|résztvevő|sudionik|učesnik|udeleženec|katılımcı|peserta|\
    người tham gia|участник|учасник|учесник|συμμετέχων|משתתף|مشارك|مشترك|شرکت کننده|参与者|参与人|\
    參與者|参加者|참여자|참가자";

pub struct Submission<'a> {
    /// The path of the archive or directory that holds it.
    export: &'a str,
    name: &'a str,
    number: &'a str,
}

impl<'a> Submission<'a> {
    /// The outermost submission in `path`. A student chooses the names inside it.
    pub fn find(path: &'a str) -> Option<Self> {
        let prefix = &path[..path.find(MARKER)?];
        let (export, component) = prefix.rsplit_once(['/', '\\']).unwrap_or(("", prefix));
        let (name, number) = component.rsplit_once('_')?;
        let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
        (is_number && !name.trim().is_empty()).then_some(Self { export, name: name.trim(), number })
    }

    /// `None` under anonymous grading.
    pub fn get_author(&self) -> Option<&'a str> {
        let name = normalize_value(self.name);
        (!ANONYMOUS_NAMES.split('|').any(|word| word == name)).then_some(self.name)
    }
}

/// Whether two ids belong to different participants of one export, who both have the name `author`.
pub fn are_namesakes(ids: [&str; 2], author: &str) -> bool {
    let [Some(a), Some(b)] = ids.map(Submission::find) else { return false };
    !a.export.is_empty()
        && a.export == b.export
        && a.number != b.number
        && [a.name, b.name].iter().all(|name| normalize_value(name) == normalize_value(author))
}
