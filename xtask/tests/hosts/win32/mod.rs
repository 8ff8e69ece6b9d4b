//! Windows alone. `.ci/wine` runs these one at a time, since they share the pointer and the keyboard.

mod as_on_linux;
mod editor;
mod file_manager;
mod screen;
