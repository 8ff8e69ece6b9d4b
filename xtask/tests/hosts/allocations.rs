//! Counts the built plugin's own calls to the C allocator, by standing in for it.

#![expect(unsafe_code, reason = "stands in for malloc")]

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::null_mut;

use xtask::host::Setup;

use crate::stress::{Chaos, states};
use crate::{FORMATS, load};

thread_local! {
    static CALLS: Cell<Option<usize>> = const { Cell::new(None) };
}

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut c_void;
    fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(memory: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_memalign(alignment: usize, size: usize) -> *mut c_void;
    fn __libc_free(memory: *mut c_void);
}

/// The hosts allocate too, so only a call from the plugin's library counts.
#[inline(never)]
fn count_call() {
    let Some(calls) = CALLS.take() else { return };
    let mut callers = [null_mut(); 3];
    // SAFETY: both functions write only to the memory that they are given here.
    let by_plugin = unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        libc::backtrace(callers.as_mut_ptr(), 3);
        libc::dladdr(callers[2], &raw mut library) != 0
            && CStr::from_ptr(library.dli_fname)
                .to_bytes()
                .windows(16)
                .any(|part| part == b"bundled/Tonotope")
    };
    CALLS.set(Some(calls + usize::from(by_plugin)));
}

macro_rules! stand_in {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            count_call();
            // SAFETY: the caller's arguments go on to the function that it meant to call.
            unsafe { $body }
        }
    )*};
}

stand_in! {
    fn malloc(size: usize) -> *mut c_void { __libc_malloc(size) }
    fn calloc(count: usize, size: usize) -> *mut c_void { __libc_calloc(count, size) }
    fn realloc(memory: *mut c_void, size: usize) -> *mut c_void { __libc_realloc(memory, size) }
    fn free(memory: *mut c_void) -> () { __libc_free(memory) }
    fn posix_memalign(memory: *mut *mut c_void, alignment: usize, size: usize) -> c_int {
        *memory = __libc_memalign(alignment, size);
        if (*memory).is_null() { libc::ENOMEM } else { 0 }
    }
}

fn plugin_calls<T>(work: impl FnOnce() -> T) -> (T, usize) {
    CALLS.set(Some(0));
    (work(), CALLS.take().unwrap())
}

#[test]
fn process_never_allocates_or_frees_even_as_states_load() {
    for (format, instrument) in FORMATS.into_iter().flat_map(|format| [(format, false), (format, true)]) {
        let mut plugin = load(format, Setup { instrument, ..Setup::effect(48_000) });
        let states = states(&mut *plugin);
        let mut chaos = Chaos::new(7 + u64::from(instrument), 48_000);
        for state in &states {
            plugin.load(state).unwrap();
            for _ in 0..100 {
                chaos.block(|cycle| {
                    let (output, calls) = plugin_calls(|| plugin.process(cycle).unwrap());
                    assert_eq!(calls, 0, "{format}");
                    output
                });
            }
        }
        assert!(chaos.notes > 100);
        assert!(plugin_calls(|| plugin.save()).1 > 0, "the count must see the plugin allocate where it may");
    }
}
