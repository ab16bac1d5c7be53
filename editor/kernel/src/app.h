// The whole editor: its parts, its two modules, and its loop.
#pragma once

#include "clips.h"
#include "diagnostics.h"
#include "edits.h"
#include "files.h"
#include "outline.h"
#include "painter.h"
#include "services.h"
#include "shell.h"

#include <xg/platform/module.h>

namespace xg::editor {

/// The parts of the editor that need no window and no renderer.
struct Workspace {
    Session session;
    Properties properties{session};
    Edits edits{session, properties};
    Clips clips{session, properties};
    Outline outline{session};
    Files files{session};
    SceneView view{session, properties};
};

XG_STRUCT() class App {
public:
    Result<> Open(const EditorDesc& desc);
    Result<> Run();
    /// Draws one frame, and returns the seconds of it that were not spent rendering the scene.
    Result<double> Frame(double elapsed);

    Workspace& Work() { return work; }
    /// The editor's own modules, as `xge tree` prints them.
    XG_METHOD() String ScriptTree() const { return modules; }

private:
    class KernelModule;
    class PanelsModule;

    Result<> StartPanels();
    bool HasWork();

    EditorDesc settings;
    Diagnostics diagnostics;
    Workspace work;
    Pictures pictures;
    Shell shell;
    Painter painter{work.session, work.view, pictures};
    Services services;
    String reply, modules, lastPaintError;
    Module runtime;
    KernelTable kernel;
    PanelsTable panels;
    uint64_t shownRevision = 0, shownAssets = 0;
    /// A tree of its own, so that the editor is no part of a game's state.
    ScriptEngine tree;
};

} // namespace xg::editor

#include "app.generated.h"
