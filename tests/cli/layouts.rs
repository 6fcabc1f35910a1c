//! The same documents give the same output, however they came to lie in files.

use fastrand::Rng;
use plagindex::{
    BuildOptions, Document, Frequencies, Grams, Index, Matches, QueryOptions, ShardSearch,
    UpdateOptions,
};

use crate::support::{Sandbox, items, json_lines, prose};

/// A collection, and essays that draw on it.
struct Case {
    random: Rng,
    sandbox: Sandbox,
    grams: Grams,
    documents: Vec<Document>,
    essays: Vec<Document>,
}

impl Case {
    /// Most documents share one passage, which takes bitmaps. Some are exact copies, which tie.
    /// Each gives a few words to an essay, so that the weak sources are more than are examined.
    fn new(seed: u64, grams: Grams) -> Self {
        let mut random = Rng::with_seed(seed);
        let (common, mut texts) = (prose(random.u64(..), 30), Vec::<String>::new());
        for number in 0..random.usize(130..170) {
            let own = prose(random.u64(..), random.usize(40..160));
            texts.push(match number % 8 {
                0 | 3 => own,
                7 => texts[random.usize(..number)].clone(),
                _ => format!("{own}\n{common}"),
            });
        }
        let mut borrow = |words: usize, keep: usize| {
            let text: Vec<_> = texts[random.usize(..texts.len())].split_whitespace().collect();
            let start = random.usize(..=text.len() - words);
            let word = |(index, word)| if index % keep == keep - 1 { "zzyzx" } else { word };
            let words: Vec<_> =
                text[start..][..words].iter().copied().enumerate().map(word).collect();
            format!("{} {} ", words.join(" "), prose(random.u64(..), 25))
        };
        let mut essays = vec![format!("{} {common}", prose(!seed, 50))];
        essays.push((0..6).map(|_| borrow(35, 99)).collect());
        essays.extend((3..6).map(|keep| (0..60).map(|_| borrow(30, keep)).collect()));
        let document = |(number, text)| Document {
            metadata: [("author".into(), format!("author {}", number % 9))].into(),
            ..Document::new(format!("{:04x}-{number}", random.u16(..)), text)
        };
        let documents = texts.into_iter().enumerate().map(document).collect();
        let sandbox = Sandbox::new();
        let essay = |(number, text): (usize, String)| {
            sandbox.write(&format!("essays/{number}.txt"), &text);
            Document::new(format!("{number}.txt"), text)
        };
        let essays = essays.into_iter().enumerate().map(essay).collect();
        Self { random, sandbox, grams, documents, essays }
    }

    fn shuffled(&mut self) -> Vec<Document> {
        let mut documents = self.documents.clone();
        self.random.shuffle(&mut documents);
        documents
    }

    fn build(&self, name: &str, documents: &[Document]) -> Index {
        let options = BuildOptions { grams: self.grams, ..BuildOptions::default() };
        plagindex::build(self.sandbox.path(name), documents.to_vec(), &options).unwrap();
        self.open(name)
    }

    fn add(&self, name: &str, documents: &[Document]) {
        let options = UpdateOptions { replace: true, ..UpdateOptions::default() };
        plagindex::add(self.sandbox.path(name), documents.to_vec(), &options).unwrap();
    }

    fn open(&self, name: &str) -> Index {
        Index::open(self.sandbox.path(name)).unwrap()
    }

    /// Builds an index in ever smaller steps, which leaves it in several segments.
    fn build_in_steps(&self, name: &str, documents: &[Document]) {
        let (first, later) = documents.split_at(documents.len() - 14);
        self.build(name, first);
        [&later[..4], &later[4..12], &later[12..13], &later[13..]]
            .iter()
            .for_each(|step| self.add(name, step));
    }

    /// Builds `count` files, named by their numbers, that hold each document once.
    fn split(&mut self, prefix: &str, count: usize) -> Vec<String> {
        let mut rest = self.shuffled();
        let part = |number| {
            let start = if number == 0 { 0 } else { self.random.usize(rest.len() / 2..rest.len()) };
            let name = format!("{prefix}{number}.plx");
            self.build(&name, &rest.split_off(start));
            name
        };
        (0..count).rev().map(part).collect()
    }

    fn answers(&self, indexes: &str) -> String {
        self.sandbox.ok(&format!("query {indexes} essays --format json"))
    }
}

fn cases() -> impl Iterator<Item = Case> {
    [(1, Grams::Words), (2, Grams::Words), (3, Grams::Bytes)]
        .into_iter()
        .map(|(seed, grams)| Case::new(seed, grams))
}

#[test]
fn built_added_merged_removed_replaced_or_spread_out() {
    for mut case in cases() {
        let whole = case.build("whole.plx", &case.documents).info();
        let expected = case.answers("whole.plx");
        let reports = json_lines(&expected);
        assert!(whole.sizes.bitmaps > 0);
        assert!(reports[0]["sources"][0]["passages"][0]["also_in_count"].as_u64() > Some(64));
        assert!(items(&reports[1]["sources"]).len() > 3);

        let documents = case.shuffled();
        case.build_in_steps("added.plx", &documents);
        assert!(case.open("added.plx").info().segments > 1);

        // What goes would change the answers if anything of it stayed.
        let extra = case.essays.iter().chain(&case.essays).zip(0..);
        let extra = extra.map(|(essay, number)| Document::new(format!("x{number}"), &essay.text));
        let mut documents: Vec<_> = extra.chain(case.documents.clone()).collect();
        case.random.shuffle(&mut documents);
        case.build_in_steps("removed.plx", &documents);
        case.sandbox.ok("remove removed.plx x3 x1 x0 x2 x1");
        case.sandbox.ok("remove removed.plx x4 x5 x6 x7 x8 x9");

        let mut drafts = case.shuffled();
        for (draft, essay) in drafts.iter_mut().rev().step_by(5).zip(&case.essays) {
            draft.text.clone_from(&essay.text);
        }
        drafts[0].metadata.clear();
        case.build_in_steps("replaced.plx", &drafts);
        case.add("replaced.plx", &case.documents);

        let mut parts = case.split("part", 4);
        let documents = case.shuffled();
        case.build_in_steps("overlap.plx", &documents[..90]);
        parts.push("overlap.plx".into());
        for count in [4, 5, 5] {
            case.random.shuffle(&mut parts[..count]);
            let files = parts[..count].join(" --index ");
            assert!(case.answers(&files) == expected, "{files}");
        }
        case.sandbox.ok(&format!("merge {} -o merged.plx", parts.join(" ")));

        let cross = |name| case.sandbox.ok(&format!("cross {name} --format csv"));
        assert!(case.grams == Grams::Bytes || cross("added.plx") == cross("whole.plx"));
        let list = |name| case.sandbox.ok(&format!("list {name} --format json"));
        for name in ["added.plx", "removed.plx", "replaced.plx", "merged.plx"] {
            assert!(case.answers(name) == expected, "{name}");
            assert_eq!(list(name), list("whole.plx"));
            assert!(case.sandbox.ok(&format!("verify {name}")).contains(&whole.fingerprint));
        }
    }
}

#[test]
fn shards_answer_as_one_index() {
    let mut cut_off = 0;
    for mut case in cases() {
        let whole = case.build("whole.plx", &case.documents);
        let names = case.split("shard", 5);
        let mut shards: Vec<_> = names.iter().map(|name| case.open(name)).collect();
        let strict = QueryOptions { min_words: 8, exclude_common: Some(30), ..Default::default() };
        for options in [QueryOptions::default(), strict] {
            let search = ShardSearch::query(&options).unwrap();
            for essay in &case.essays {
                case.random.shuffle(&mut shards);
                let add = |mut sum: Frequencies, more| sum.add(&more).map(|()| sum).unwrap();
                let each = shards.iter().map(|shard| sent(shard.frequencies(essay).unwrap()));
                let sum = each.reduce(add).unwrap();
                let matches = |shard| sent(search.matches(shard, essay, &sum).unwrap());
                let matches: Vec<_> = shards.iter().map(matches).collect();
                let found: usize = matches.iter().map(weak_sources).sum();
                let combined = search.report(essay, matches).unwrap();
                let kept = weak_sources(&search.matches(&whole, essay, &sum).unwrap());
                cut_off += found - kept;
                let expected = whole.query_document(essay.clone(), &options).unwrap();
                assert_eq!(json(&combined), json(&expected));
            }
        }
    }
    assert!(cut_off > 0, "the cases must have sources that only the common cutoff drops");
}

fn weak_sources(matches: &Matches) -> usize {
    let matches = serde_json::to_value(matches).unwrap();
    items(&matches["sources"]).iter().filter(|source| source["score"] != "Strong").count()
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

/// The value as another machine receives it.
fn sent<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    serde_json::from_str(&json(&value)).unwrap()
}
