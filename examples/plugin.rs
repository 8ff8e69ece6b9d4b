//! The plugin's library, linked from the tests' own build, so that `.ci/wine` compiles everything once.

use tonotope as _;
