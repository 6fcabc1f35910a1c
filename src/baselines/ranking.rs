//! The kernel matrix in order: the sources for each document, or the documents for each source.

use super::kernel::{Embedding, Kernel};
use super::matrix::Matrix;
use crate::error::Unreadable;
use crate::error::{Error, Parameter, Result};
use crate::extract::{Document, IntoDocument};
use crate::index::Index;
use crate::work::Pipeline;
use crate::work::Progress;

/// Which side of the matrix the other is ranked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Per {
    /// The sources for each document, in the documents' order.
    #[default]
    Document,
    /// The documents for each source, in the order of the sources' ids.
    Source,
}

/// The settings of [`Index::rank`]. The default is the whole matrix of the ENCOPLOT paper's kernel.
#[derive(Clone, Debug, Default)]
pub struct RankOptions {
    /// The kernel or distance.
    pub kernel: Kernel,
    /// The vector component of each n-gram.
    pub embedding: Embedding,
    /// How many of each ranking are kept, if not all.
    pub top: Option<usize>,
    /// What is ranked.
    pub per: Per,
    /// Counts the documents, and can cancel the work.
    pub progress: Progress,
}

/// One cell of the kernel matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelValue<'a> {
    /// The document's id.
    pub document: &'a str,
    /// The source's id.
    pub source: &'a str,
    /// Their kernel or distance.
    pub value: f64,
}

/// Implements [`Index::rank`].
pub fn rank_documents(
    index: &Index,
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &RankOptions,
    mut sink: impl FnMut(KernelValue) -> Result<()>,
) -> Result<Vec<Unreadable>> {
    let top = options.top.unwrap_or(usize::MAX);
    if top == 0 {
        return Err(Error::invalid_parameter(Parameter::Top, "must be at least 1"));
    }
    let matrix = Matrix::new(index, options.kernel, options.embedding, &options.progress)?;
    let mut by_source = SourceRankings::new(&matrix, top);
    let take = |Document { id, .. }, values: &[f64]| {
        options.progress.count_document();
        if options.per == Per::Source {
            by_source.add(id, values.iter().copied().enumerate());
            return Ok(());
        }
        let mut ranking: Vec<_> = values.iter().zip(&matrix.sources).collect();
        ranking.sort_by(|a, b| matrix.order(*a.0, *b.0));
        ranking.into_iter().take(top).try_for_each(|(&value, (source, _))| {
            sink(KernelValue { document: &id, source, value })
        })
    };
    let mut rows = matrix.rows(|document: &Document| &document.text, take);
    let mut unreadable = Vec::new();
    Pipeline::new(&options.progress).run(
        documents,
        IntoDocument::size,
        |document| Ok(document.into_document()),
        |document| match document {
            Ok(document) => rows.push(matrix.weight(&document.text), document),
            Err(document) => {
                options.progress.count_document();
                unreadable.push(document);
                Ok(())
            }
        },
    )?;
    rows.flush()?;
    drop(rows);
    let (ids, rankings) = by_source.finish();
    for (ranking, (source, _)) in rankings.iter().zip(&matrix.sources) {
        for &(value, document) in ranking {
            sink(KernelValue { document: &ids[document], source, value })?;
        }
    }
    Ok(unreadable)
}

/// For one source, (value, document), where documents are numbered as they were added.
type Ranking = Vec<(f64, usize)>;

/// The best documents so far for each source.
pub struct SourceRankings<'a> {
    matrix: &'a Matrix<'a>,
    top: usize,
    ids: Vec<String>,
    rankings: Vec<Ranking>,
}

impl<'a> SourceRankings<'a> {
    pub fn new(matrix: &'a Matrix, top: usize) -> Self {
        Self { matrix, top, ids: Vec::new(), rankings: vec![Vec::new(); matrix.sources.len()] }
    }

    /// Enters the next document with its (column, value)s.
    pub fn add(&mut self, id: String, values: impl Iterator<Item = (usize, f64)>) {
        self.ids.push(id);
        for (column, value) in values {
            self.rankings[column].push((value, self.ids.len() - 1));
            if self.rankings[column].len() / 2 > self.top {
                self.trim(column);
            }
        }
    }

    /// The documents' ids, and each source's ranking.
    pub fn finish(mut self) -> (Vec<String>, Vec<Ranking>) {
        (0..self.rankings.len()).for_each(|column| self.trim(column));
        (self.ids, self.rankings)
    }

    fn trim(&mut self, column: usize) {
        let (ranking, ids) = (&mut self.rankings[column], &self.ids);
        ranking.sort_by(|a, b| self.matrix.order(a.0, b.0).then_with(|| ids[a.1].cmp(&ids[b.1])));
        ranking.truncate(self.top);
    }
}
