"""A GTK window at 1300, 0 that offers the files in its arguments to a drag, and prints any that it is given."""

import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk


def give(_window, _drag, data, *_):
    data.set_uris([GLib.filename_to_uri(path) for path in sys.argv[1:]])


def take(_window, _drag, _x, _y, data, *_):
    print(GLib.filename_from_uri(data.get_uris()[0])[0], flush=True)


window = Gtk.Window(default_width=300, default_height=300)
kinds = [Gtk.TargetEntry.new("text/uri-list", 0, 0)]
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, kinds, Gdk.DragAction.COPY)
window.drag_dest_set(Gtk.DestDefaults.ALL, kinds, Gdk.DragAction.COPY)
window.connect("drag-data-get", give)
window.connect("drag-data-received", take)
window.move(1300, 0)
window.show_all()
Gtk.main()
