//! Who may use a file that takes the place of another.

use std::fs::File;
use std::io;

use crate::extract::ReadAccess;

#[cfg(not(unix))]
pub fn copy(old: &File, new: &File, _: ReadAccess) -> io::Result<()> {
    new.set_permissions(old.metadata()?.permissions())
}

#[cfg(unix)]
pub fn copy(old: &File, new: &File, access: ReadAccess) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let metadata = old.metadata()?;
    let mut mode = metadata.mode();
    // Only members may choose a group. Any other group must get no more than everybody has.
    if fchown(new, None, Some(metadata.gid())).is_err() && new.metadata()?.gid() != metadata.gid() {
        mode &= !0o070 | mode << 3;
    }
    #[cfg(target_os = "linux")]
    copy_access_list(old, new)?;
    access.set_permissions(new, PermissionsExt::from_mode(mode))?;
    // Only root may give a file away.
    fchown(new, Some(metadata.uid()), None).ok();
    Ok(())
}

/// With an access list, the mode's group bits are an upper limit, not what the group may do.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &File, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};

    const NAME: &str = "system.posix_acl_access";
    let mut list = vec![0; 64 << 10];
    match fgetxattr(old, NAME, &mut list[..]) {
        Ok(length) => fsetxattr(new, NAME, &list[..length], XattrFlags::empty())?,
        // The new file may have inherited a list from its folder.
        Err(_) => drop(fremovexattr(new, NAME)),
    }
    Ok(())
}
