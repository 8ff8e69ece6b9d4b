//! Statistics on tables of rows. Runs off the audio thread; imports nothing.
