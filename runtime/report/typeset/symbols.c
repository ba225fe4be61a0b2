/* The symbols of TeX's own fonts, which need no package. Each word is a character and its command. */
#include "runtime/report/typeset/typeset.h"

#include <string.h>

static const char *const SYMBOLS[] = {
    [SYMBOL_NONE] = "",
    [SYMBOL_LETTER] =
        "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda "
        "μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta "
        "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ∞infty ∅emptyset ∂partial ∇nabla ℓell "
        "ℵaleph "
        "∀forall ∃exists ¬neg …ldots …dots ⋯cdots ⋮vdots ⊤top ⊥bot √surd ✓surd ✔surd ♠spadesuit ♤spadesuit "
        "♡heartsuit ♥heartsuit ♢diamondsuit ♦diamondsuit ♣clubsuit ♧clubsuit ♭flat ♮natural ♯sharp ",
    [SYMBOL_OPERATOR] =
        "×times ✗times ✘times ÷div ·cdot ⋅cdot ±pm ∓mp ∗ast ⋆star ★star ☆star ∘circ •bullet ●bullet "
        "⊕oplus "
        "⊖ominus ⊗otimes ∪cup ∩cap ∖setminus ∧wedge ∧land ∨vee ∨lor ◇diamond ◆diamond △bigtriangleup "
        "▲bigtriangleup ▽bigtriangledown ▼bigtriangledown ◁triangleleft ▷triangleright †dagger ‡ddagger ",
    [SYMBOL_RELATION] =
        "≤le ≤leq ≥ge ≥geq ≠ne ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ ∈in ∉notin "
        "∋ni "
        "⊂subset ⊃supset ⊆subseteq ⊇supseteq ∣mid ∥parallel →to →rightarrow ←gets ←leftarrow ↔leftrightarrow "
        "↦mapsto ↑uparrow ↓downarrow ↕updownarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow ⇒Rightarrow ⇐Leftarrow "
        "⇔Leftrightarrow ⇑Uparrow ⇓Downarrow ",
    [SYMBOL_FENCE] = "⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ‖Vert ",
    [SYMBOL_LARGE] = "∑sum ∏prod ⋃bigcup ⋂bigcap ",
};

static MathSymbol find(uint32_t code, const char *command) {
  for (SymbolClass class = SYMBOL_LETTER; class <= SYMBOL_LARGE; class ++)
    for (const char *at = SYMBOLS[class]; *at; at += strcspn(at, " ") + 1) {
      MathSymbol symbol = {class, character_next(&at), ""};
      memcpy(symbol.command, at, strcspn(at, " "));
      if (command ? strcmp(symbol.command, command) == 0 : symbol.character.code == code) return symbol;
    }
  return (MathSymbol){0};
}

MathSymbol symbol_of_character(uint32_t code) {
  return find(code, NULL);
}

MathSymbol symbol_of_command(const char *command) {
  return find(0, command);
}
