//! Draws a text diagram.
