//! Windows alone. `.ci/wine` runs these one at a time, since they share the pointer and the keyboard.

mod as_on_linux;
mod editor;
mod file_manager;
mod screen;
mod standalone;

fn path_in(variable: &str) -> std::path::PathBuf {
    std::env::var_os(variable).expect(variable).into()
}
