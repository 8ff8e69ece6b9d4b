//! Audio features. Everything streams, and allocates only when it is built. Imports `stats`.
