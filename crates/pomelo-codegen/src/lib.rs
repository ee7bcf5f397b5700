//! A Pomelo program as shader text.
