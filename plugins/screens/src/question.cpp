#include "all_screens.h"

namespace xg::screens {
namespace {

class QuestionScreen : public Screen {
public:
    QuestionScreen(Context& of, Question asked) : Screen(of), question(std::move(asked)) { isDialog = true; }

    Result<> Start() override {
        XG_TRY(prefab.Load("question"));
        prefab.SetText("title", question.title, question.name);
        prefab.SetText("text", question.text, question.name);
        prefab.SetText("yes", question.yes);
        prefab.SetText("no", question.no);
        if (question.isDangerous) prefab.SetStyle("yes", "danger");
        return Update(0);
    }

    Result<> Handle(const UiEvent& event) override {
        if (prefab.IsPressed("no", event)) Cancel();
        if (!prefab.IsPressed("yes", event)) return {};
        isDone = true;
        return question.onYes();
    }

    Result<> Update(float seconds) override {
        if (isDone || question.seconds <= 0) return {};
        question.seconds -= seconds;
        prefab.SetText("text", question.text, Format("{}", int32_t(question.seconds + 0.999f)));
        if (question.seconds <= 0) Cancel();
        return {};
    }

    void Cancel() override {
        if (!std::exchange(isDone, true) && question.onNo) question.onNo();
    }

private:
    Question question;
};

} // namespace

Result<> Ask(Context& context, Question question) {
    return context.Open(std::make_unique<QuestionScreen>(context, std::move(question)));
}

} // namespace xg::screens
