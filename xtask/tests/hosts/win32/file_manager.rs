//! Stands for Explorer: a window on a thread of its own, which gives and takes files through OLE.
#![expect(unsafe_code, reason = "Windows is called through its C interface")]

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use windows::Win32::Foundation::*;
use windows::Win32::System::Com::{DVASPECT_CONTENT, FORMATETC, IDataObject, TYMED_HGLOBAL};
use windows::Win32::System::Ole::*;
use windows::Win32::System::SystemServices::{MK_LBUTTON, MODIFIERKEYS_FLAGS};
use windows::Win32::UI::Input::KeyboardAndMouse::{GetKeyState, VK_LBUTTON};
use windows::Win32::UI::Shell::*;
use windows_core::{BOOL, HRESULT, HSTRING, Ref, Result, implement};

use super::screen::{Frame, until, wait};

pub const PLACE: [i16; 2] = [1450, 150];

/// It closes when it is dropped.
pub struct FileManager {
    pub received: Receiver<PathBuf>,
    _open: Sender<()>,
}

impl FileManager {
    /// A press in it drags `offered`.
    pub fn open(mut offered: Option<PathBuf>) -> Self {
        let ((taken, received), (open, closed)) = (mpsc::channel(), mpsc::channel());
        let (shown, is_shown) = mpsc::channel();
        // SAFETY: OLE is set up first, and the interfaces count their own references.
        thread::spawn(move || unsafe {
            OleInitialize(None).unwrap();
            let frame = Frame::at(PLACE[0] - 150, [300, 300]);
            RegisterDragDrop(frame.0, &IDropTarget::from(Target(taken))).unwrap();
            shown.send(()).unwrap();
            while closed.try_recv() == Err(TryRecvError::Empty) {
                wait(0.01);
                if let Some(path) = offered.take_if(|_| GetKeyState(VK_LBUTTON.0.into()) < 0) {
                    let item: IShellItem = SHCreateItemFromParsingName(&HSTRING::from(&*path), None).unwrap();
                    let data: IDataObject = item.BindToHandler(None, &BHID_DataObject).unwrap();
                    let (source, mut effect) = (IDropSource::from(Source), DROPEFFECT_NONE);
                    _ = DoDragDrop(&data, &source, DROPEFFECT_COPY | DROPEFFECT_MOVE, &mut effect);
                }
            }
            RevokeDragDrop(frame.0).unwrap();
        });
        until("the file manager opens", || is_shown.try_recv().is_ok());
        Self { received, _open: open }
    }
}

#[implement(IDropSource)]
struct Source;

impl IDropSource_Impl for Source_Impl {
    fn QueryContinueDrag(&self, _: BOOL, held: MODIFIERKEYS_FLAGS) -> HRESULT {
        if held.contains(MK_LBUTTON) { S_OK } else { DRAGDROP_S_DROP }
    }

    fn GiveFeedback(&self, _: DROPEFFECT) -> HRESULT {
        DRAGDROP_S_USEDEFAULTCURSORS
    }
}

/// It accepts whatever the source allows, by leaving the effect as it comes.
#[implement(IDropTarget)]
struct Target(Sender<PathBuf>);

type Held = MODIFIERKEYS_FLAGS;

impl IDropTarget_Impl for Target_Impl {
    fn DragEnter(&self, _: Ref<IDataObject>, _: Held, _: &POINTL, _: *mut DROPEFFECT) -> Result<()> {
        Ok(())
    }

    fn DragOver(&self, _: Held, _: &POINTL, _: *mut DROPEFFECT) -> Result<()> {
        Ok(())
    }

    fn DragLeave(&self) -> Result<()> {
        Ok(())
    }

    fn Drop(&self, data: Ref<IDataObject>, _: Held, _: &POINTL, _: *mut DROPEFFECT) -> Result<()> {
        let files = FORMATETC {
            cfFormat: CF_HDROP.0,
            dwAspect: DVASPECT_CONTENT.0,
            lindex: -1,
            tymed: TYMED_HGLOBAL.0 as u32,
            ..FORMATETC::default()
        };
        let mut name = [0; 1024];
        // SAFETY: the medium is of the kind that was asked for, and is released after its last use.
        let length = unsafe {
            let mut medium = data.ok()?.GetData(&files)?;
            let length = DragQueryFileW(HDROP(medium.u.hGlobal.0), 0, Some(&mut name));
            ReleaseStgMedium(&mut medium);
            length
        };
        _ = self.0.send(String::from_utf16_lossy(&name[..length as usize]).into());
        Ok(())
    }
}
