"""The add-on's two dialogs. They show other people's text, so nothing in them is read as HTML."""

from collections.abc import Callable, Sequence

from aqt.qt import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    Qt,
    QVBoxLayout,
    QWidget,
    qconnect,
)

from ..following import Source
from ..wording import Words

_MOST_SHOWN = 2000


class _Dialog(QDialog):
    silentlyClose = True
    """Lets Anki close it with the profile."""

    def __init__(self, parent: QWidget, words: Words) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rectoverso")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self.column = QVBoxLayout(self)
        self.buttons = QDialogButtonBox()
        self.close_button = QPushButton(words("close"))
        self.buttons.addButton(self.close_button, QDialogButtonBox.ButtonRole.RejectRole)
        qconnect(self.buttons.rejected, self.reject)

    def add_action(self, label: str, act: Callable[[], object]) -> QPushButton:
        button = _button(label, act)
        self.buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        return button


class Report(_Dialog):
    """Not modal: Anki turns away a second package while a modal dialog is open."""

    def __init__(
        self,
        parent: QWidget,
        words: Words,
        text: str,
        details: str = "",
        adopt: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(parent, words)
        self.column.addWidget(_label(text))
        if details:
            listing = QPlainTextEdit()
            listing.setPlainText(details)
            listing.setReadOnly(True)
            self.column.addWidget(listing, 1)
        if adopt:
            qconnect(self.add_action(words("adopt"), adopt).clicked, self.accept)
        self.column.addWidget(self.buttons)
        self.close_button.setDefault(True)
        self.close_button.setFocus()


class FollowDialog(_Dialog):
    def __init__(
        self,
        parent: QWidget,
        words: Words,
        follow: Callable[[str], None],
        unfollow: Callable[[str], None],
    ) -> None:
        super().__init__(parent, words)
        self._addresses: list[str] = []
        self.address, self.status, self.listing = QLineEdit(), _label(""), QListWidget()
        self.address.setPlaceholderText("https://…/decks.apkg")
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        start = _button(words("follow_button"), lambda: follow(self.address.text()))
        stop = self.add_action(
            words("unfollow"), lambda: unfollow(self._addresses[self.listing.currentRow()])
        )
        stop.setEnabled(False)
        qconnect(self.listing.currentRowChanged, lambda row: stop.setEnabled(row >= 0))
        row = QHBoxLayout()
        row.addWidget(self.address)
        row.addWidget(start)
        self.column.addWidget(_label(words("follow_help")))
        self.column.addLayout(row)
        for widget in (self.status, _label(words("followed")), self.listing, self.buttons):
            self.column.addWidget(widget)
        start.setDefault(True)
        self.address.setFocus()

    def show_state(self, sources: Sequence[Source], status: str) -> None:
        self._addresses = [source.address for source in sources]
        self.listing.clear()
        self.listing.addItems(f"{source.title[:200]}\n{source.address}" for source in sources)
        self.status.setText(status)


def _label(text: str) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text[:_MOST_SHOWN])
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _button(label: str, act: Callable[[], object]) -> QPushButton:
    button = QPushButton(label)
    button.setAutoDefault(False)
    qconnect(button.clicked, lambda: act())
    return button
