//! Track collections.
