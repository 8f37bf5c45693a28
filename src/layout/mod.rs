//! Places the boxes, lines and labels of a drawing on a grid.
