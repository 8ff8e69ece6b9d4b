//! egui's cursors as the system's.

use baseview::MouseCursor;
use egui::CursorIcon;

pub fn of(icon: CursorIcon) -> MouseCursor {
    use CursorIcon::*;
    match icon {
        None => MouseCursor::Hidden,
        PointingHand | Grab => MouseCursor::Hand,
        Grabbing => MouseCursor::HandGrabbing,
        Crosshair | Cell => MouseCursor::Crosshair,
        Text => MouseCursor::Text,
        Copy => MouseCursor::Copy,
        Move | AllScroll => MouseCursor::Move,
        NoDrop | NotAllowed => MouseCursor::NotAllowed,
        ResizeHorizontal | ResizeEast | ResizeWest | ResizeColumn => MouseCursor::EwResize,
        ResizeVertical | ResizeNorth | ResizeSouth | ResizeRow => MouseCursor::NsResize,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => MouseCursor::NwseResize,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => MouseCursor::NeswResize,
        _ => MouseCursor::Default,
    }
}
