//! A collection whose shards lie on several machines: its requests, and a shard's responses.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::collection::{
    Collection, Entry, SearchResult, SearchScope, SourceRequest, search_document,
};
use super::store::{decode, encode};
use crate::collector::matches::Matches;
use crate::collector::overlap::Overlap;
use crate::collector::query_document::QueryDocument;
use crate::error::{Error, Result};
use crate::extract::{Document, ReadAccess};
use crate::index::Index;
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::search::searcher::Searcher;
use crate::search::shards::count_frequencies;

/// Every message begins with it, since another release could misread the rest.
const VERSION: &str = env!("CARGO_PKG_VERSION");

type Documents<'a, T> = Vec<(Cow<'a, Document>, T)>;

/// A shard responds with `None` for each id that it does not contain.
#[derive(Serialize, Deserialize)]
enum Request<'a> {
    ListEntries,
    LoadDocuments(#[serde(borrow)] Vec<&'a str>),
    ReadSpans(Vec<(&'a str, Range<u32>)>),
    CountFrequencies(Vec<Cow<'a, Document>>),
    SearchDocuments(Documents<'a, (SearchScope, Frequencies)>),
    LocateSources(Documents<'a, Vec<SourceRequest>>),
    MeasureOverlaps(Vec<(&'a str, Vec<&'a str>)>),
}

/// Holds a function that sends a request to every shard, and returns all their responses.
pub struct RemoteCollection<F>(pub F);

impl<F: Fn(Vec<u8>) -> Result<Vec<Vec<u8>>> + Sync> RemoteCollection<F> {
    fn broadcast_request<T: DeserializeOwned>(&self, request: &Request) -> Result<Vec<T>> {
        (self.0)(encode(&(VERSION, request))?)?.iter().map(|response| decode(response)).collect()
    }

    /// For each of the request's `count` items, the values of all the shards.
    fn gather_values<T: DeserializeOwned>(
        &self,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Vec<T>>> {
        let mut items: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        if count > 0 {
            for values in self.broadcast_request::<Vec<T>>(request)? {
                items.iter_mut().zip(values).for_each(|(item, value)| item.push(value));
            }
        }
        Ok(items)
    }

    /// For each of the request's `count` ids, the value of the shard that contains it.
    fn gather_by_id<T: DeserializeOwned>(&self, request: &Request, count: usize) -> Result<Vec<T>> {
        let items = self.gather_values::<Option<T>>(request, count)?.into_iter();
        items
            .map(|values| values.into_iter().flatten().next().ok_or_else(create_missing_error))
            .collect()
    }
}

impl<F: Fn(Vec<u8>) -> Result<Vec<Vec<u8>>> + Sync> Collection for RemoteCollection<F> {
    fn list_entries(&self) -> Result<(Vec<Entry>, ReadAccess)> {
        let (mut entries, mut access) = (Vec::new(), ReadAccess::Everyone);
        for (shard_entries, shard_access) in
            self.broadcast_request::<(Vec<Entry>, ReadAccess)>(&Request::ListEntries)?
        {
            entries.extend(shard_entries);
            access = access.intersect(shard_access);
        }
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        Ok((entries, access))
    }

    fn load_documents(&self, ids: &[&str]) -> Result<Vec<Document>> {
        self.gather_by_id(&Request::LoadDocuments(ids.to_vec()), ids.len())
    }

    fn read_spans(&self, spans: &[(&str, Range<u32>)]) -> Result<Vec<String>> {
        self.gather_by_id(&Request::ReadSpans(spans.to_vec()), spans.len())
    }

    fn search_documents(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, &SearchScope)],
    ) -> Result<Vec<SearchResult>> {
        let scopes =
            queries.iter().map(|&(query, scope)| (Cow::Borrowed(query.document), scope.clone()));
        let counts = self.gather_values::<Frequencies>(
            &Request::CountFrequencies(scopes.clone().map(|(document, _)| document).collect()),
            queries.len(),
        )?;
        let mut searches = Vec::new();
        for ((document, scope), mut shards) in scopes.zip(counts) {
            let mut sum = shards.pop().ok_or_else(create_missing_error)?;
            shards.iter().try_for_each(|frequencies| sum.add(frequencies))?;
            searches.push((document, (scope, sum)));
        }
        let results =
            self.gather_values::<SearchResult>(&Request::SearchDocuments(searches), queries.len())?;
        let merge = |((query, _), mut shards): (&(&QueryDocument, _), Vec<SearchResult>)| {
            let matches = shards.iter_mut().map(|shard| std::mem::take(&mut shard.matches));
            let matches = searcher.merge_shards(query, matches);
            let exclusive_matches =
                shards.iter_mut().flat_map(|it| it.exclusive_matches.drain(..)).collect();
            let aligned_ids = shards.iter_mut().flat_map(|it| it.aligned_ids.drain(..)).collect();
            // The other fields follow from the summed frequencies, so all shards have the same.
            Ok(SearchResult {
                matches,
                aligned_ids,
                exclusive_matches,
                ..shards.pop().ok_or_else(create_missing_error)?
            })
        };
        queries.iter().zip(results).map(merge).collect()
    }

    fn locate_sources(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, Vec<SourceRequest>)],
    ) -> Result<Vec<Matches>> {
        let requests = queries
            .iter()
            .map(|(query, requests)| (Cow::Borrowed(query.document), requests.clone()));
        let results =
            self.gather_values(&Request::LocateSources(requests.collect()), queries.len())?;
        Ok(queries
            .iter()
            .zip(results)
            .map(|((query, _), shards)| searcher.merge_shards(query, shards))
            .collect())
    }

    fn measure_overlaps(&self, _: &Searcher, texts: &[(&str, Vec<&str>)]) -> Result<Vec<Overlap>> {
        self.gather_by_id(
            &Request::MeasureOverlaps(texts.to_vec()),
            texts.iter().map(|it| it.1.len()).sum(),
        )
    }
}

/// The response of `shard` to one request of a [`RemoteCollection`].
pub fn answer_request(shard: &Index, searcher: &Searcher, message: &[u8]) -> Result<Vec<u8>> {
    let version: &str = decode(message)?;
    if version != VERSION {
        return Err(Error::InvalidOption(format!(
            "a request of cross is from version {version}, and this is {VERSION}"
        )));
    }
    match decode::<(&str, Request)>(message)?.1 {
        Request::ListEntries => encode(&shard.list_entries()?),
        Request::LoadDocuments(ids) => {
            let load = |id: &&str| shard.find(id)?.map(|stored| stored.load()).transpose();
            encode(&ids.iter().map(load).collect::<Result<Vec<_>>>()?)
        }
        Request::ReadSpans(spans) => {
            let read = |span: (&str, _)| {
                Ok(if shard.contains(span.0)? { shard.read_spans(&[span])?.pop() } else { None })
            };
            encode(&spans.into_iter().map(read).collect::<Result<Vec<_>>>()?)
        }
        Request::CountFrequencies(documents) => {
            let counts =
                documents.par_iter().map(|document| count_frequencies(searcher, shard, document));
            encode(&counts.collect::<Result<Vec<_>>>()?)
        }
        Request::SearchDocuments(documents) => {
            answer_each(searcher, documents, |mut query, (scope, frequencies)| {
                query.analyzed.restrict_search(&scope.grouped, &scope.exhausted_words);
                search_document(shard, searcher, &query, &scope, Some(frequencies))
            })
        }
        Request::LocateSources(documents) => answer_each(searcher, documents, |query, requests| {
            Ok(shard.locate_sources(searcher, &[(&query, requests)])?.remove(0))
        }),
        Request::MeasureOverlaps(texts) => {
            let mut is_contained = HashMap::default();
            for id in texts.iter().flat_map(|(_, ids)| ids) {
                is_contained.insert(*id, shard.contains(id)?);
            }
            let select = |(text, ids): &(_, Vec<_>)| {
                (*text, ids.iter().copied().filter(|id| is_contained[id]).collect())
            };
            let mut overlaps = shard
                .measure_overlaps(searcher, &Vec::from_iter(texts.iter().map(select)))?
                .into_iter();
            let ids = texts.iter().flat_map(|(_, ids)| ids);
            encode(&Vec::from_iter(
                ids.map(|id| if is_contained[id] { overlaps.next() } else { None }),
            ))
        }
    }
}

fn answer_each<T: Send, R: Serialize + Send>(
    searcher: &Searcher,
    documents: Documents<T>,
    answer: impl Fn(QueryDocument, T) -> Result<R> + Sync,
) -> Result<Vec<u8>> {
    let answer_document = |(document, argument): (Cow<Document>, T)| {
        Error::check_length(&document.id, document.text.len())?;
        let analysis = searcher.analyze_stored(&document)?.continue_value();
        let to_error = || {
            Error::InvalidOption("a shard has other options than the cross that it answers".into())
        };
        answer(analysis.ok_or_else(to_error)?, argument)
    };
    encode(&documents.into_par_iter().map(answer_document).collect::<Result<Vec<_>>>()?)
}

fn create_missing_error() -> Error {
    Error::InvalidOption("the response of a shard to a request of cross is missing".into())
}
