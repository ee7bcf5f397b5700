//! A Pomelo program as pixels.
