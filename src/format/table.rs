//! A sorted table from 32-bit keys to values, Elias-Fano coded and read in place.
//!
//! A key's top bits are its slot, and there are about as many slots as entries. So the slots
//! cost two bits an entry, as counts in unary, and a lookup needs no search.

use std::ops::Range;

use prefetch_index::prefetch_index;
use wide::u8x16;

use super::Result;
use super::bits::{self, BitWriter, MAX_WIDTH};
use super::section::Checked;
use crate::analysis::radix;

/// A group has at most 2^7 slots, whose counts and entries lie together.
const MAX_GROUP_BITS: u32 = 7;

const COUNT_MISMATCH: &str = "a table's counts disagree";

/// The widths of a table's fields.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    slot_bits: u32,
    group_bits: u32,
    /// The low bits of a key that an entry holds: all that the slot leaves, or none.
    remainder_bits: u32,
    pub value_bits: u32,
    count_bits: u32,
}

impl Shape {
    /// For a table that keeps only each key's slot, because the value leads back to the key.
    pub fn slots_only(capacity: u64, largest_value: u32) -> Self {
        let slot_bits = bits::width(capacity - capacity / 4).min(32);
        Self {
            slot_bits,
            group_bits: slot_bits.min(MAX_GROUP_BITS),
            remainder_bits: 0,
            value_bits: bits::width(largest_value.into()),
            count_bits: bits::width(capacity),
        }
    }

    /// For a table that keeps whole keys.
    pub fn whole_keys(capacity: u64, largest_value: u32) -> Self {
        let shape = Self::slots_only(capacity, largest_value);
        Self { remainder_bits: 32 - shape.slot_bits, ..shape }
    }

    fn entry_bits(self) -> u32 {
        self.remainder_bits + self.value_bits
    }

    /// The remainder and the value of the entry that starts at `bit` of `bytes`.
    fn read_entry(self, bytes: &[u8], bit: usize) -> (u64, u32) {
        let entry = bits::read(bytes, bit, self.entry_bits());
        (entry >> self.value_bits, (entry & bits::mask(self.value_bits)) as u32)
    }

    fn groups(self) -> u64 {
        1 << (self.slot_bits - self.group_bits)
    }

    fn slot(self, key: u32) -> u64 {
        u64::from(key) >> (32 - self.slot_bits)
    }

    fn group(self, key: u32) -> u64 {
        self.slot(key) >> self.group_bits
    }

    fn slot_in_group(self, key: u32) -> usize {
        (self.slot(key) & bits::mask(self.group_bits)) as usize
    }
}

/// Writes a table. It consists of the bytes of `groups`, then those of `directory`.
pub struct TableWriter {
    pub groups: BitWriter,
    pub directory: BitWriter,
    shape: Shape,
    next_group: u64,
    entries_written: u64,
    /// The pairs of the last group so far, which a later call may continue.
    unfinished: Vec<u64>,
    /// A byte for each bit of the group's counts, since setting bits in place would be serial.
    unary: Vec<u8>,
}

impl TableWriter {
    pub fn new(shape: Shape) -> Self {
        Self {
            groups: BitWriter::default(),
            directory: BitWriter::default(),
            shape,
            next_group: 0,
            entries_written: 0,
            unfinished: Vec::new(),
            unary: Vec::new(),
        }
    }

    /// A whole table at once.
    pub fn encode(shape: Shape, pairs: &[u64]) -> Vec<u8> {
        let mut writer = Self::new(shape);
        writer.groups.bytes.reserve(pairs.len() * (shape.entry_bits() as usize + 4) / 8 + 64);
        writer.extend(pairs);
        writer.finish();
        writer.groups.bytes.extend(writer.directory.bytes);
        writer.groups.bytes
    }

    /// Adds packed (key, value) pairs, whose keys go on ascending.
    pub fn extend(&mut self, mut pairs: &[u64]) {
        loop {
            let in_group = |&&pair: &&u64| self.shape.group(radix::key(pair)) == self.next_group;
            let (group, later) = pairs.split_at(pairs.iter().take_while(in_group).count());
            if later.is_empty() {
                return self.unfinished.extend(group);
            }
            self.end_group(group);
            pairs = later;
        }
    }

    pub fn finish(&mut self) {
        while self.next_group < self.shape.groups() {
            self.end_group(&[]);
        }
        self.groups.finish();
        self.directory.finish();
    }

    fn end_group(&mut self, last_pairs: &[u64]) {
        let (shape, mut pairs) = (self.shape, last_pairs);
        if !self.unfinished.is_empty() {
            self.unfinished.extend(pairs);
            pairs = &self.unfinished;
        }
        let unary_bits = (1 << shape.group_bits) + pairs.len();
        self.unary.clear();
        self.unary.resize(unary_bits / 32 * 32 + 32, 0);
        let unary = &mut self.unary[..];
        for (index, &pair) in pairs.iter().enumerate() {
            unary[shape.slot_in_group(radix::key(pair)) + index] = u8::MAX;
        }
        let pack_bits = |bytes: &[u8; 32]| {
            let halves = bytes.as_chunks().0.iter().rev();
            halves
                .fold(0, |word, &half| word << 16 | u64::from(u8x16::from_array(half).to_bitmask()))
        };
        let words = unary.as_chunks().0;
        self.groups.extend(32, words[..unary_bits / 32].iter().map(pack_bits));
        self.groups.push(unary_bits as u32 % 32, pack_bits(&words[unary_bits / 32]));
        let entry = |&pair: &u64| {
            (pair >> 32 & bits::mask(shape.remainder_bits)) << shape.value_bits
                | u64::from(radix::value(pair))
        };
        self.groups.extend(shape.entry_bits(), pairs.iter().map(entry));
        self.entries_written += pairs.len() as u64;
        self.directory.push(shape.count_bits, self.entries_written);
        self.next_group += 1;
        self.unfinished.clear();
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub shape: Shape,
    groups: Checked<'a>,
    directory: Checked<'a>,
}

impl<'a> Table<'a> {
    pub fn new(mut bytes: Checked<'a>, shape: Shape) -> Result<Self> {
        if shape.count_bits > 48 || shape.entry_bits() > MAX_WIDTH {
            return Err(bytes.damage("a table has an impossible size"));
        }
        let directory =
            bytes.take_last((shape.groups() * u64::from(shape.count_bits)).div_ceil(8))?;
        Ok(Self { shape, groups: bytes, directory })
    }

    /// Appends the values of `key`, or of its whole slot if the table keeps only slots.
    pub fn get(&self, key: u32, values: &mut Vec<u32>) -> Result<()> {
        self.get_each(&[key], values, |_, _| Ok(()))
    }

    /// Does [`get`](Self::get) for each key in turn. After each key, `found` is called with `values`
    /// and their length before it.
    pub fn get_each(
        &self,
        keys: &[u32],
        values: &mut Vec<u32>,
        mut found: impl FnMut(&mut Vec<u32>, usize) -> Result<()>,
    ) -> Result<()> {
        // A lookup is three dependent reads, so it is pipelined: each stage runs `DISTANCE` keys
        // ahead of the next one, whose memory it prefetches.
        const DISTANCE: usize = 8;
        let shape = self.shape;
        let (mut groups, mut slots) = ([Group::default(); DISTANCE], [Slot::default(); DISTANCE]);
        for step in 0..keys.len() + 2 * DISTANCE {
            let (group, slot) = (&mut groups[step % DISTANCE], &mut slots[step % DISTANCE]);
            if let Some(&key) = keys.get(step.wrapping_sub(2 * DISTANCE)) {
                let previous_length = values.len();
                slot.append_values(shape, key, values);
                found(values, previous_length)?;
            }
            if let Some(&key) = keys.get(step.wrapping_sub(DISTANCE)) {
                *slot = self.locate_slot(*group, shape.slot_in_group(key))?;
                slot.prefetch_entries(shape);
            }
            if let Some(&key) = keys.get(step) {
                *group = self.locate_group(shape.group(key))?;
                self.get_bytes(*group)?.prefetch_start();
            }
            if let Some(&key) = keys.get(step + DISTANCE) {
                let first_bit = shape.group(key) * u64::from(shape.count_bits);
                self.directory.prefetch((first_bit / 8) as usize);
            }
        }
        Ok(())
    }

    /// Appends the packed pairs whose keys lie in `keys`, from a table of whole keys.
    pub fn scan(&self, keys: Range<u64>, pairs: &mut Vec<u64>) -> Result<()> {
        let shape = self.shape;
        for index in shape.group(keys.start as u32)..=shape.group((keys.end - 1) as u32) {
            let group = self.locate_group(index)?;
            let bytes = self.get_bytes(group)?.bytes()?;
            let (unary_bits, mut entry) = (group.count_unary_bits(shape), 0);
            for start in (0..unary_bits).step_by(MAX_WIDTH as usize) {
                let mut ones = bits::read(
                    bytes,
                    group.get_bit_offset() + start,
                    MAX_WIDTH.min((unary_bits - start) as u32),
                );
                while ones != 0 {
                    let slot = start + ones.trailing_zeros() as usize - entry;
                    if entry == group.entry_count || slot >> shape.group_bits != 0 {
                        return Err(self.get_bytes(group)?.damage(COUNT_MISMATCH));
                    }
                    let (remainder, value) =
                        shape.read_entry(bytes, group.locate_entry(shape, entry));
                    let key = (index << shape.group_bits | slot as u64) << shape.remainder_bits
                        | remainder;
                    if keys.contains(&key) {
                        pairs.push(radix::pack(key as u32, value));
                    }
                    ones &= ones - 1;
                    entry += 1;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn locate_group(&self, index: u64) -> Result<Group> {
        let shape = self.shape;
        let width = u64::from(shape.count_bits);
        // More bytes than the two counts need, so that each is one whole load.
        let start = index.saturating_sub(1) * width / 8;
        let length = (self.directory.len() as u64).saturating_sub(start).min(16);
        let counts = self.directory.part(start, length)?.bytes()?;
        let read_count =
            |group: u64| bits::read(counts, (group * width - start * 8) as usize, shape.count_bits);
        let first_entry = index.checked_sub(1).map_or(0, read_count);
        let entry_count = read_count(index)
            .checked_sub(first_entry)
            .ok_or_else(|| self.directory.damage("a table's counts fall"))?;
        let bits_per_entry = u64::from(shape.entry_bits()) + 1;
        let first_bit = (index << shape.group_bits) + first_entry * bits_per_entry;
        let bit_count = (1 << shape.group_bits) + entry_count * bits_per_entry;
        Ok(Group { first_bit, bit_count, entry_count: entry_count as usize })
    }

    #[inline(always)]
    fn get_bytes(&self, group: Group) -> Result<Checked<'a>> {
        self.groups.part(group.first_bit / 8, (group.first_bit % 8 + group.bit_count).div_ceil(8))
    }

    /// `index` is that of the slot within `group`.
    #[inline(always)]
    fn locate_slot(&self, group: Group, index: usize) -> Result<Slot<'a>> {
        let checked = self.get_bytes(group)?;
        let (bytes, offset) = (checked.bytes()?, group.get_bit_offset());
        let start = match index.checked_sub(1) {
            Some(rank) => bits::select_zero(bytes, offset, rank as u32) + 1,
            None => offset,
        };
        let (first_entry, entry_count) = (start - offset - index, bits::count_run(bytes, start));
        if first_entry + entry_count > group.entry_count {
            return Err(checked.damage(COUNT_MISMATCH));
        }
        Ok(Slot { bytes, first_bit: group.locate_entry(self.shape, first_entry), entry_count })
    }
}

/// For each slot a 1 for each entry and then a 0, followed by the entries.
#[derive(Clone, Copy, Default)]
struct Group {
    first_bit: u64,
    bit_count: u64,
    entry_count: usize,
}

impl Group {
    /// The position of its first bit in its first byte.
    fn get_bit_offset(self) -> usize {
        self.first_bit as usize % 8
    }

    fn count_unary_bits(self, shape: Shape) -> usize {
        (1 << shape.group_bits) + self.entry_count
    }

    /// The bit position of the entry `index` in the group's bytes.
    #[inline(always)]
    fn locate_entry(self, shape: Shape, index: usize) -> usize {
        self.get_bit_offset() + self.count_unary_bits(shape) + index * shape.entry_bits() as usize
    }
}

/// The entries of one slot, in the verified `bytes` of its group.
#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    bytes: &'a [u8],
    first_bit: usize,
    entry_count: usize,
}

/// Neither the number of a slot's entries nor which of them match is predictable. So this many are
/// read and written at a time, and the output advances only past the matching ones.
const ENTRIES_PER_STEP: usize = 4;

impl Slot<'_> {
    #[inline(always)]
    fn prefetch_entries(self, shape: Shape) {
        let bit_count = (self.entry_count + ENTRIES_PER_STEP) * shape.entry_bits() as usize;
        for offset in [0, bit_count / 2, bit_count] {
            prefetch_index(self.bytes, (self.first_bit + offset) / 8);
        }
    }

    /// Appends the values of the entries that have the remainder of `key`.
    #[inline(always)]
    fn append_values(self, shape: Shape, key: u32, values: &mut Vec<u32>) {
        let expected = (u64::from(key) & bits::mask(shape.remainder_bits)) << shape.value_bits;
        let (mut bit, mut remaining_count) = (self.first_bit, self.entry_count);
        loop {
            let (length, mut match_count) = (values.len(), 0);
            values.extend([0; ENTRIES_PER_STEP]);
            let output = &mut values[length..][..ENTRIES_PER_STEP];
            let entries = bits::read_array::<ENTRIES_PER_STEP>(self.bytes, bit, shape.entry_bits());
            for (index, entry) in entries.into_iter().enumerate() {
                let value = entry ^ expected;
                output[match_count % ENTRIES_PER_STEP] = value as u32;
                match_count += usize::from(
                    (value <= bits::mask(shape.value_bits)) & (index < remaining_count),
                );
            }
            values.truncate(length + match_count);
            if remaining_count <= ENTRIES_PER_STEP {
                return;
            }
            remaining_count -= ENTRIES_PER_STEP;
            bit += ENTRIES_PER_STEP * shape.entry_bits() as usize;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::section::file_with;
    use super::*;

    #[test]
    fn gives_back_what_was_written() {
        let mut random = fastrand::Rng::with_seed(4);
        for (length, distinct) in [(0, 1), (1, 1), (5, 5), (700, 2), (700, 700), (5000, 3000)] {
            let keys: Vec<_> = (0..distinct).map(|_| random.u32(..)).chain([0, u32::MAX]).collect();
            let largest = random.u32(..=length);
            let mut pairs: Vec<_> = (0..length)
                .map(|_| radix::pack(*random.choice(&keys).unwrap(), random.u32(..=largest)))
                .collect();
            pairs.sort();
            let shape = Shape::whole_keys(length.into(), largest);
            let mut writer = TableWriter::new(shape);
            pairs.chunks(333).for_each(|chunk| writer.extend(chunk));
            writer.finish();
            let (file, section) =
                file_with(&[writer.groups.bytes, writer.directory.bytes].concat());
            let table = Table::new(section.read(&file), shape).unwrap();

            let mut scanned = Vec::new();
            table.scan(0..77 << 24, &mut scanned).unwrap();
            table.scan(77 << 24..1 << 32, &mut scanned).unwrap();
            assert_eq!(scanned, pairs);

            let mut in_order = keys.clone();
            in_order.sort();
            let keys = [keys, in_order].concat();
            let mut asked = keys.iter();
            let check = |values: &mut Vec<u32>, before: usize| {
                let key = *asked.next().unwrap();
                let from = pairs.partition_point(|&pair| radix::key(pair) < key);
                let expected = pairs[from..].iter().take_while(|&&pair| radix::key(pair) == key);
                assert!(
                    values[before..].iter().copied().eq(expected.map(|&pair| radix::value(pair)))
                );
                Ok(())
            };
            table.get_each(&keys, &mut Vec::new(), check).unwrap();
            assert_eq!(asked.len(), 0);
        }
    }
}
