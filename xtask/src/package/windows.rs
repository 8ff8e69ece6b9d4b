//! Refuses Windows builds that would start wrongly on a musician's machine.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use goblin::pe::PE;
use goblin::pe::subsystem::{IMAGE_SUBSYSTEM_WINDOWS_CUI, IMAGE_SUBSYSTEM_WINDOWS_GUI};

/// How the names of compilers' libraries begin. Windows comes with none of them.
const RUNTIMES: [&str; 6] = ["vcruntime", "msvcp1", "msvcr1", "libgcc", "libstdc++", "libwinpthread"];

pub fn check(library: &Path, command_line: &Path, standalone: &Path) -> anyhow::Result<()> {
    for (file, wanted) in [
        (library, None),
        (command_line, Some((IMAGE_SUBSYSTEM_WINDOWS_CUI, "has no console"))),
        (standalone, Some((IMAGE_SUBSYSTEM_WINDOWS_GUI, "opens a console"))),
    ] {
        let name = file.display();
        let bytes = fs::read(file).with_context(|| name.to_string())?;
        let image = PE::parse(&bytes).with_context(|| name.to_string())?;
        for import in &image.libraries {
            let is_runtime = RUNTIMES.iter().any(|start| import.to_lowercase().starts_with(start));
            ensure!(!is_runtime, "{name} needs {import}; is RUSTFLAGS overriding .cargo/config.toml?");
        }
        if let Some((subsystem, fault)) = wanted {
            let found = image.header.optional_header.map(|header| header.windows_fields.subsystem);
            ensure!(found == Some(subsystem), "{name} {fault}");
        }
    }
    Ok(())
}
