//! A set of documents of one open index.

use roaring::RoaringBitmap;

use super::{DocAddress, Index};
use crate::error::Result;

/// The documents' numbers, for each segment of the index as far as any has some.
#[derive(Clone, Default)]
pub struct Selection(Vec<RoaringBitmap>);

impl Selection {
    pub fn of<'a>(
        index: &Index,
        places: impl Iterator<Item = Result<DocAddress<'a>>>,
    ) -> Result<Self> {
        let mut selection = Self::default();
        for place in places {
            let place = place?;
            selection.numbers_beside(index, place).insert(place.number);
        }
        Ok(selection)
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(RoaringBitmap::len).sum()
    }

    /// Takes a document out, and says whether it was in.
    pub fn remove(&mut self, index: &Index, place: DocAddress) -> bool {
        self.numbers_beside(index, place).remove(place.number)
    }

    pub fn first<'a>(&self, index: &'a Index) -> Option<DocAddress<'a>> {
        let mut segments = index.segments().zip(&self.0);
        segments.find_map(|(segment, numbers)| Some(DocAddress { segment, number: numbers.min()? }))
    }

    /// Takes the documents out of the open index.
    pub fn hide(&self, index: &mut Index) -> Result<()> {
        let segments = index.files.iter_mut().flat_map(|file| &mut file.segments);
        segments.zip(&self.0).try_for_each(|(segment, numbers)| segment.hide(numbers))
    }

    fn numbers_beside(&mut self, index: &Index, place: DocAddress) -> &mut RoaringBitmap {
        let earlier = index.segments().take_while(|&other| !std::ptr::eq(other, place.segment));
        let position = earlier.count();
        self.0.resize(self.0.len().max(position + 1), RoaringBitmap::new());
        &mut self.0[position]
    }
}
