//! Only links: the entry points are in `src/plugin/exports.rs`. As a package of its own, it can use the very
//! build of Tonotope that `xtask` has needed.

use tonotope as _;
