//! Parquet: one record in each row.

use std::sync::Arc;

use parquet::basic::{ConvertedType, Repetition, Type as PhysicalType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::serialized_reader::ReadOptionsBuilder;
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::columns::{is_same_name, resolve_columns};
use super::parquet_schema::read_schema;
use super::{RecordReader, RecordResult};
use crate::extract::entry::Entry;
use crate::extract::error::{ExtractionError, catch_panic};
use crate::extract::limits::ResourceBudget;
use crate::extract::record::{FieldNames, Record};

/// Each buffered row can keep a page in memory.
const BATCH_ROW_COUNT: usize = 64;
/// Charged for each row, because run-length encoding stores any number of rows in a few bytes.
const ROW_OVERHEAD_BYTES: u64 = 64;

struct RowReader {
    rows: RowIter<'static>,
    columns: Arc<[String]>,
    budget: ResourceBudget,
}

pub fn open_reader(
    entry: Entry,
    fields: &FieldNames,
) -> Result<Box<dyn RecordReader>, ExtractionError> {
    let budget = entry.location.budget.clone();
    let file = entry.open_file()?;
    catch_panic(|| {
        let options = ReadOptionsBuilder::new().with_parquet_schema(read_schema(&file)?).build();
        let reader = SerializedFileReader::new_with_options(file, options)?;
        let schema = reader.metadata().file_metadata().schema();
        let mut projected = schema.get_fields().to_vec();
        projected.retain(|column| is_projected(column, fields));
        let names = projected.iter().map(|column| column.name().to_owned()).collect();
        let columns = resolve_columns(names, fields)?;
        let projection = Type::group_type_builder(schema.name()).with_fields(projected).build()?;
        let rows = RowIter::from_file_into(Box::new(reader)).project(Some(projection))?;
        let rows = rows.with_batch_size(BATCH_ROW_COUNT);
        Ok(Box::new(RowReader { rows, columns, budget }) as _)
    })
}

/// Nested and binary columns, such as embeddings and images, are not metadata and are not decoded.
fn is_projected(column: &Type, fields: &FieldNames) -> bool {
    let info = column.get_basic_info();
    if !column.is_primitive() || info.repetition() == Repetition::REPEATED {
        return false;
    }
    let is_binary = matches!(
        (column.get_physical_type(), info.converted_type()),
        (
            PhysicalType::BYTE_ARRAY | PhysicalType::FIXED_LEN_BYTE_ARRAY,
            ConvertedType::NONE | ConvertedType::BSON | ConvertedType::INTERVAL
        )
    );
    !is_binary
        || fields.texts.iter().chain([&fields.id]).any(|name| is_same_name(column.name(), name))
}

impl RecordReader for RowReader {
    fn read_record(&mut self) -> Result<Option<RecordResult>, ExtractionError> {
        let Some(row) = catch_panic(|| Ok(self.rows.next().transpose()?))? else { return Ok(None) };
        let cells = row.into_columns().into_iter().map(|(_, field)| convert_field(field)).collect();
        let record = Record::Row { columns: Arc::clone(&self.columns), cells };
        self.budget.spend(record.count_bytes() + ROW_OVERHEAD_BYTES)?;
        Ok(Some(Ok(record)))
    }
}

fn convert_field(field: Field) -> Option<Vec<u8>> {
    let text = match field {
        Field::Null => return None,
        Field::Bytes(bytes) => return Some(bytes.data().to_vec()),
        Field::Str(text) => text,
        // `Field` displays zero and negative numbers in scientific notation.
        Field::Float(number) => number.to_string(),
        Field::Double(number) => number.to_string(),
        field => field.to_string(),
    };
    Some(text.into_bytes())
}

impl From<ParquetError> for ExtractionError {
    fn from(error: ParquetError) -> Self {
        // The message can quote a whole value.
        const MAX_MESSAGE_LENGTH: usize = 200;
        Self::damaged(error.to_string().chars().take(MAX_MESSAGE_LENGTH).collect::<String>())
    }
}
