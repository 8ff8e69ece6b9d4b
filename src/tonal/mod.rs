//! Keys, scales and the harmony networks.
