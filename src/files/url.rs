//! The addresses by which pages, playlists and other programs find a file.

use std::ffi::OsStr;
use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// The URL of `file` from a page in `folder`: relative if it can be, so that both can move together.
pub fn relative_url(folder: &Path, file: &Path) -> String {
    let [folder, file] = [folder, file].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file_url(&file);
    }
    let up = folder.components().skip(shared).map(|_| "..".to_owned());
    up.chain(file.iter().skip(shared).map(escaped)).collect::<Vec<_>>().join("/")
}

/// `path` must be absolute.
pub fn file_url(path: &Path) -> String {
    let part = |component| match component {
        Component::RootDir => String::new(),
        Component::Prefix(drive) => {
            let drive = drive.as_os_str().to_string_lossy().replace(r"\\?\UNC", r"\").replace(r"\\?\", "");
            format!("/{}", drive.replace('\\', "/"))
        }
        name => format!("/{}", escaped(name.as_os_str())),
    };
    format!("file://{}", path.components().map(part).collect::<String>())
}

fn escaped(name: &OsStr) -> String {
    percent_encode(name.as_encoded_bytes(), ESCAPED).to_string()
}
