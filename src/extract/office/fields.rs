//! The nesting of Word fields. A field is a start mark, an instruction, an optional separator with
//! a result, and an end mark.

use crate::extract::writer::paragraph::is_bibliography_field;

/// The start of an instruction identifies its field.
const MAX_INSTRUCTION_BYTES: usize = 256;

#[derive(Default)]
struct Field {
    instruction: String,
    has_separator: bool,
    is_inside_instruction: bool,
    is_bibliography: bool,
}

#[derive(Default)]
pub struct FieldStack(Vec<Field>);

impl FieldStack {
    pub fn start_field(&mut self) {
        let (is_inside_instruction, is_bibliography) =
            (self.is_in_instruction(), self.is_in_bibliography());
        self.0.push(Field { is_inside_instruction, is_bibliography, ..Field::default() });
    }

    pub fn append_instruction(&mut self, text: &str) {
        if let Some(field) = self.0.last_mut()
            && field.instruction.len() < MAX_INSTRUCTION_BYTES
        {
            field.instruction.push_str(text);
        }
    }

    /// Returns the instruction of the innermost field.
    pub fn start_result(&mut self) -> &str {
        let Some(field) = self.0.last_mut() else { return "" };
        field.has_separator = true;
        field.is_bibliography |= is_bibliography_field(&field.instruction);
        &field.instruction
    }

    pub fn end_field(&mut self) {
        self.0.pop();
    }

    pub fn is_in_instruction(&self) -> bool {
        self.0.last().is_some_and(|field| field.is_inside_instruction || !field.has_separator)
    }

    pub fn is_in_bibliography(&self) -> bool {
        self.0.last().is_some_and(|field| field.is_bibliography)
    }
}
