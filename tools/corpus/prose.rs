//! Seeded text in a made-up language. Its words follow Zipf's law and each has favourite
//! successors, so that unrelated documents share short phrases, as real ones do.

use fastrand::Rng;

const VOCABULARY: f64 = 60_000.0;

/// The share of words that are a favourite successor of the word before.
const PHRASE_SHARE: f64 = 0.45;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Script {
    Latin,
    Cyrillic,
    Han,
}

pub struct Language {
    script: Script,
    words: Vec<String>,
}

impl Language {
    pub fn new(script: Script) -> Self {
        let word = |rank: u64| {
            let mut random = Rng::with_seed(rank);
            let (first, letters, length) = match script {
                Script::Latin => (0x61, 26.0, 2 + rank.ilog(7) + random.u32(..3)),
                Script::Cyrillic => (0x430, 32.0, 2 + rank.ilog(5) + random.u32(..3)),
                Script::Han => (0x4e00, 4000.0, 1 + u32::from(rank > 50) + u32::from(rank > 9000)),
            };
            let letter = |_| char::from_u32(first + (letters * random.f64().powi(2)) as u32);
            (0..length).filter_map(letter).collect()
        };
        Self { script, words: (1..=VOCABULARY as u64).map(word).collect() }
    }

    /// The words of the text that has this seed, as ranks in the vocabulary.
    pub fn ranks(seed: u64) -> impl Iterator<Item = usize> {
        let zipf = |random: &mut Rng, words: f64| words.powf(random.f64()) as usize - 1;
        let mut random = Rng::with_seed(seed);
        std::iter::successors(Some(0), move |&last| {
            if random.f64() >= PHRASE_SHARE {
                return Some(zipf(&mut random, VOCABULARY));
            }
            let favourite = zipf(&mut random, 200.0);
            Some(zipf(&mut Rng::with_seed((last * 256 + favourite) as u64), VOCABULARY))
        })
    }

    /// `ranks` with about `share` of the words replaced.
    pub fn edited(
        ranks: impl Iterator<Item = usize>,
        share: f64,
        seed: u64,
    ) -> impl Iterator<Item = usize> {
        let mut random = Rng::with_seed(!seed);
        ranks
            .zip(Self::ranks(!seed))
            .map(move |(rank, other)| if random.f64() < share { other } else { rank })
    }

    /// Sentences in lines. Some words always end a sentence, so that a copy keeps its sentences.
    pub fn write(&self, ranks: impl Iterator<Item = usize>) -> String {
        let (space, stop) = if self.script == Script::Han { ("", "。") } else { (" ", ".") };
        let (mut text, mut starts_sentence) = (String::new(), true);
        for (index, rank) in ranks.enumerate() {
            let word = &self.words[rank];
            let (first, rest) =
                word.split_at(if starts_sentence { word.ceil_char_boundary(1) } else { 0 });
            text.extend(first.chars().flat_map(char::to_uppercase));
            text += rest;
            starts_sentence = rank % 11 == 10;
            text += if starts_sentence { stop } else { "" };
            text += if index % 13 == 12 { "\n" } else { space };
        }
        text
    }
}
