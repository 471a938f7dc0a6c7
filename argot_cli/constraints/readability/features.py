"""The features by which the n-gram reader judges an edit. All log-probabilities are in nats."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.readability.other_words import WordFrames
from argot_cli.language.characters import NEGATORS
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.meaning.function_words import is_function_word
from argot_cli.language.ngrams import BREAK, LONGEST_WORD, REACH, TOUCHING, UNKNOWN, Ids, Ngrams, Scores, load_ngrams
from argot_cli.language.tables import read_table
from argot_cli.transformations.connotations import adds_connotation
from argot_cli.transformations.proposals import PACKED_CHARACTERS, EditType

FEATURES = {
    "plausible": "how well the edited text reads as it stands: its log-probability less the original's, above -10",
    "very_plausible": "the same, above -5",
    "rival": "how well the best other character that the substitute could mean fits, beside the original, above -5",
    "predictable": "how well the original fits its context",
    "unlike": "1 - likeness",
    "unlike_unpredictable": "that, times how badly the original fits",
    "makes_word": "whether the substitute turns a word into another known word",
    "in_word": "whether the original is part of a known word",
    "rare_substitute": "how far the substitute's log frequency is below -8",
    "common_substitute": "how far it is above -8",
    "far_down": "for a homophone, the log of its place in an input method's list",
    "common_original": "how far the original's log frequency is above -8",
    "negator": "whether the original holds a negator",
    "function_word": "whether the original is in a function word",
    "wide": "whether several characters are replaced",
    "misfit": "for a synonym, the log-probability that the text loses",
}
BY_CONTEXT = 4
"""The first so many change when a neighbour is edited too."""

HIDDEN_SHARE = 0.125
"""The share of a neighbour's evidence that is left when it is disguised itself."""
_BELIEVABLE = -5.0
_SUITS_NEIGHBOURS = 3.0
"""The pointwise mutual information with its neighbours from which a character does not look out of place."""
_USUAL_FREQUENCY = -8.0
_COMMONEST = 2.5
"""The twenty commonest characters have a log frequency that is so far above _USUAL_FREQUENCY."""
_FURTHEST_SLIP = 5
"""The last place in an input method's list from which a typist takes a character by mistake."""
_FIT_RANGE = (-10, 12)
_WINDOW = np.arange(2 * REACH + LONGEST_WORD)
_VIEWS = np.array(
    [
        [1 for _ in TOUCHING],
        [HIDDEN_SHARE if before > 0 else 1 for _, before in TOUCHING],
        [HIDDEN_SHARE if before < order - 1 else 1 for order, before in TOUCHING],
    ],
    np.float32,
)
"""What each n-gram counts for: with both neighbours intact, with the left one disguised, and with the right one."""


class EditFeatures(NamedTuple):
    by_context: Scores
    """[feature, view, edit], with the three views of _VIEWS."""
    fixed: Scores
    """[feature, edit]"""
    ruled_out: NDArray[np.bool_]
    """Whether it changes the meaning, whatever the features say."""


@cache
def _log_input_places() -> Scores:
    """By character id. Places count from 1, and a character that is not listed comes after the longest list."""
    ngrams, lists = load_ngrams(), read_table("input_order").values()
    places = np.full(len(ngrams.log_frequency), unlisted := max(map(len, lists)) + 1, np.float32)
    places[ngrams.encode("".join(lists))] = [place for each in lists for place in range(1, len(each) + 1)]
    places[UNKNOWN] = unlisted
    return np.log(places)


class EditFeatureExtractor:
    """For the edits of one text."""

    def __init__(self, ngrams: Ngrams, texts: JoinedTexts) -> None:
        self._ngrams, self._encode = ngrams, ngrams.alphabet.encode_code_points
        self._ids = ids = ngrams.encode(texts.joined)
        self._contexts = ngrams.contexts(ids)
        self._padded = np.concatenate(([BREAK] * REACH, ids, [BREAK] * (REACH + LONGEST_WORD)))
        self._frames = WordFrames(ngrams, ids, texts.word_lengths)
        self._fit = self._fits(np.arange(len(ids)), ids)
        negators = np.isin(ids, ngrams.encode("".join(NEGATORS)), kind="table")
        function_words = texts.words_that(is_function_word)[texts.word_at]
        commonness = np.maximum(ngrams.log_frequency[ids] - _USUAL_FREQUENCY, 0)
        predictable = self._fit.clip(*_FIT_RANGE)
        self._alone = (self._padded[REACH - 1 :][: len(ids)] == BREAK) & (
            self._padded[REACH + 1 :][: len(ids)] == BREAK
        )
        self._of_original = np.vstack((predictable, self._frames.in_known_word, commonness, negators, function_words))

    def of(self, rows: NDArray[np.void], at: Ids) -> EditFeatures:
        """Of packed proposals that start at these positions, in order."""
        types, width = rows["type"], rows["width"].astype(np.intp)
        # Of a longer span, its two ends stand for the whole.
        original = (self._of_original.take(at, axis=1) + self._of_original.take(at + width - 1, axis=1)) / 2
        predictable, (in_word, commonness, negator, function_word) = original[: len(_VIEWS)], original[len(_VIEWS) :]
        gain = np.full((len(_VIEWS), len(at)), -np.inf, np.float32)
        makes_word, frequency, far_down = np.zeros((3, len(at)), np.float32)

        (single,) = (types == EditType.CHARACTER.value).nonzero()
        seen, places = self._encode(rows["first"][single]), at[single]
        own, shared = self._contexts.weights(places, seen)
        gain[:, single] = own + _VIEWS @ shared - self._fit.take(places, axis=1)
        frequency[single] = self._ngrams.log_frequency[seen] - _USUAL_FREQUENCY
        far_down[single] = _log_input_places().take(seen) * rows["by_sound"][single]
        # Only a word that the reader knows well pulls its characters back into order.
        ruled_out = (types == EditType.REORDER.value) & (in_word == 0)
        making, old_words, new_words = self._frames.other_words(places, seen, gain[0, single] > _BELIEVABLE)
        makes_word[single[making]] = 1
        ruled_out[single[making[np.fromiter(map(adds_connotation, old_words, new_words), bool, len(making))]]] = True
        # Only its sound leads back from another word, or from what hides a negator: 步行 and 布好, but not 下好.
        ruled_out[single] |= ~rows["by_sound"][single] & (makes_word[single] + negator[single] > 0)
        makes_word[types == EditType.HOMOPHONE.value] = 1

        (spans,) = ((types > EditType.CHARACTER.value) & (types <= EditType.SYNONYM.value)).nonzero()
        gain[:, spans] = self._span_gain(rows.take(spans), at[spans])
        synonym = types == EditType.SYNONYM.value
        misfit = np.where(synonym, (-gain[0]).clip(0, 15), 0)
        gain[:, synonym] = -np.inf
        # Nothing tells a reader to look behind another word that suits the sentence: 权利 and 权力.
        ruled_out |= (makes_word > 0) & (gain[0] > _BELIEVABLE)
        # Nor behind a character that suits its neighbours better than the original, or that has none.
        ruled_out[single] |= ((gain[0, single] > 0) & (shared.sum(axis=0) > _SUITS_NEIGHBOURS)) | self._alone[places]

        # People seldom hide a function word or a very common character: they only mistype it, as 事 for 是.
        slip = (function_word > 0) | (commonness > _COMMONEST)
        ruled_out |= slip & (makes_word == 0) & (far_down > np.log(_FURTHEST_SLIP + 0.5))

        predictable *= types != EditType.LITERAL.value
        unlike = 1 - rows["likeness"]
        by_context = (gain + 10).clip(0, 14), (gain - _BELIEVABLE).clip(0, 8), self._rival_leads(rows, at), predictable
        of_substitute = (-frequency).clip(0, 6), frequency.clip(0), far_down
        unpredictable = unlike * (_FIT_RANGE[1] - predictable[0])
        fixed = unlike, unpredictable, makes_word, in_word, *of_substitute, commonness, negator > 0, function_word
        fixed_array = np.array((*fixed, width > 1, misfit), np.float32)
        return EditFeatures(np.array(by_context, np.float32), fixed_array, ruled_out)

    def _fits(self, at: Ids, characters: Ids) -> Scores:
        """In each view, the log-probability of each character at its position, plus a constant for the position."""
        own, shared = self._contexts.weights(at, characters)
        fits: Scores = own + _VIEWS @ shared
        return fits

    def _rival_leads(self, rows: NDArray[np.void], at: Ids) -> Scores:
        # Proposals of one kind for one position share their rivals, and follow each other.
        (some,) = rows["rivals"][:, 0].nonzero()
        at, rivals = at[some], rows["rivals"][some]
        halves = rivals.view(np.uint64)
        opens = np.ones(len(at), bool)
        opens[1:] = (at[1:] != at[:-1]) | (halves[1:, 0] != halves[:-1, 0]) | (halves[1:, 1] != halves[:-1, 1])
        places, rivals = at[opens], rivals.compress(opens, axis=0).T
        fits = self._fits(np.tile(places, PACKED_CHARACTERS), self._encode(rivals).ravel())
        best = np.where(rivals, fits.reshape(len(_VIEWS), *rivals.shape), -np.inf).max(axis=1)
        leads = np.zeros((len(_VIEWS), len(places) + 1), np.float32)
        leads[:, 1:] = (best - self._fit.take(places, axis=1) + 5).clip(0, 12)
        group = np.zeros(len(rows), np.intp)
        group[some] = opens.cumsum()
        return leads.take(group, axis=1)

    def _span_gain(self, rows: NDArray[np.void], at: Ids) -> Scores:
        width, length = rows["width"].astype(np.intp), rows["length"].astype(np.intp)
        window = at[:, None] + _WINDOW
        texts = self._padded.take((window, window + (width - length)[:, None] * (_WINDOW >= REACH)))
        inside = _WINDOW[:LONGEST_WORD] < length[:, None]
        np.copyto(texts[1, :, REACH:-REACH], self._encode(rows["characters"]), where=inside)
        before, after = self._ngrams.log_probability(texts, np.array((width, length)) + 2 * REACH)
        gain: Scores = after - before
        return gain
