//! The web pages that `cluster` and `space` write. Main thread; imports `library`, `timbre` and the layers below.
//!
//! Users' text reaches a page only as JSON, and `page.js` puts it on screen only as text nodes.

mod frame;
pub(super) mod library;
mod preview;
pub(super) mod space;
