//! Holds logs to a spec, and makes runs that cover it.
