#include "glue.h"

#include <imgui.h>

static_assert(sizeof(ImDrawVert) == sizeof(GuiVertex) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui was built with a vertex or index type of its own");

const uint8_t *gui_start(int *atlas_width, int *atlas_height) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    unsigned char *pixels;
    io.Fonts->GetTexDataAsRGBA32(&pixels, atlas_width, atlas_height);
    return pixels;
}

static void lay_out(float width, float height) {
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    ImGui::SetWindowPos("Dear ImGui Demo", ImVec2(20, 20));
    ImGui::SetWindowSize("Dear ImGui Demo", ImVec2(width / 2, height - 40));
    ImGui::SetNextWindowPos(ImVec2(width / 2 - 20, 80));
    ImGui::SetNextWindowSize(ImVec2(width / 2, height - 140));
    ImGui::Begin("Style Editor");
    ImGui::ShowStyleEditor();
    ImGui::End();
    ImGui::Render();
}

void gui_frame(float width, float height, void *atlas_texture, GuiVisitor *visit, void *data) {
    ImGui::GetIO().DisplaySize = ImVec2(width, height);
    ImGui::GetIO().Fonts->SetTexID(atlas_texture);
    // A window is measured in one frame, and settles in the next ones.
    for (int frame = 0; frame < 3; frame++) {
        lay_out(width, height);
    }
    const ImDrawData *lists = ImGui::GetDrawData();
    for (int i = 0; i < lists->CmdListsCount; i++) {
        const ImDrawList *list = lists->CmdLists[i];
        for (const ImDrawCmd &from : list->CmdBuffer) {
            const GuiCommand command = {
                reinterpret_cast<const GuiVertex *>(list->VtxBuffer.Data),
                list->IdxBuffer.Data,
                static_cast<size_t>(list->VtxBuffer.Size),
                static_cast<size_t>(list->IdxBuffer.Size),
                from.IdxOffset,
                from.ElemCount,
                static_cast<int32_t>(from.VtxOffset),
                {from.ClipRect.x, from.ClipRect.y, from.ClipRect.z, from.ClipRect.w},
                from.GetTexID(),
                list->_OwnerName,
            };
            visit(&command, data);
        }
    }
}

void gui_stop(void) {
    ImGui::DestroyContext();
}
