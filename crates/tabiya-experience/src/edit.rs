//! Changes to a table that are about to be written to its file.

use crate::entry::Record;
use crate::table::Table;

pub(crate) struct Edit<'a> {
    table: &'a mut Table,
    changes: Vec<Record>,
    /// Whether the file may lack records that the table has.
    is_outdated: bool,
}

impl<'a> Edit<'a> {
    /// Begins with the changes that an earlier edit could not write.
    pub(crate) fn new(table: &'a mut Table, unsaved: Vec<Record>, is_outdated: bool) -> Self {
        let mut changes = unsaved;
        for record in &mut changes {
            *record = table.merged(*record);
            table.put(*record);
        }
        Self { table, changes, is_outdated }
    }

    pub(crate) fn table(&self) -> &Table {
        self.table
    }

    /// Returns whether that changed anything.
    pub(crate) fn put(&mut self, record: Record) -> bool {
        let is_new = !self.table.contains(&record);
        if is_new || self.is_outdated {
            self.table.put(record);
            self.changes.push(record);
        }
        is_new
    }

    /// Returns whether that changed anything.
    pub(crate) fn merge(&mut self, record: Record) -> bool {
        self.put(self.table.merged(record))
    }

    pub(crate) fn into_changes(self) -> Vec<Record> {
        self.changes
    }
}
