//! What the framework forces on us. `docs/architecture.md` lists each trap.

pub(super) mod gestures;
pub(super) mod host_link;
pub(super) mod opening;
pub(super) mod timeline;
