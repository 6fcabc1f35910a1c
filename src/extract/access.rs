//! Who can read a file, so that an output is no more readable than its inputs.

use std::fs::{File, Metadata, Permissions};
use std::io;

use serde::{Deserialize, Serialize};

/// The users, other than the owner, who can read some content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadAccess {
    /// No restriction. Content that does not come from a file has this value.
    #[default]
    Everyone,
    /// Only the members of the group with this id.
    Group(u32),
    /// Nobody else.
    Owner,
}

impl ReadAccess {
    /// The users who can read a file, or traverse a directory, with this `metadata`.
    #[cfg(unix)]
    pub(crate) fn from_metadata(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let other_bit = if metadata.is_dir() { 0o001 } else { 0o004 };
        match [other_bit << 3, other_bit].map(|bit| metadata.mode() & bit != 0) {
            [true, true] => Self::Everyone,
            [true, false] => Self::Group(metadata.gid()),
            [false, _] => Self::Owner,
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn from_metadata(_: &Metadata) -> Self {
        Self::Everyone
    }

    /// The users who are in both sets.
    #[must_use]
    pub fn intersect(self, other: Self) -> Self {
        match (self, other) {
            (Self::Everyone, narrower) | (narrower, Self::Everyone) => narrower,
            _ if self == other => self,
            _ => Self::Owner,
        }
    }

    /// Removes the permissions that this value does not grant from `file`.
    pub(crate) fn restrict_file(self, file: &File) -> io::Result<()> {
        self.set_permissions(file, file.metadata()?.permissions())
    }

    /// Gives `file` those of `permissions` that this value grants.
    pub(crate) fn set_permissions(self, file: &File, permissions: Permissions) -> io::Result<()> {
        let metadata = file.metadata()?;
        #[cfg(unix)]
        let permissions = {
            use std::os::unix::fs::{MetadataExt, PermissionsExt};

            Permissions::from_mode(match self {
                Self::Everyone => permissions.mode(),
                Self::Group(group_id) if group_id == metadata.gid() => permissions.mode() & !0o007,
                Self::Group(_) | Self::Owner => permissions.mode() & !0o077,
            })
        };
        // Only the owner may change a mode, and some file systems refuse any change.
        if permissions == metadata.permissions() {
            Ok(())
        } else {
            file.set_permissions(permissions)
        }
    }
}
