export const EXAMPLES = {
  "Signalling":
    "IL-4 inhibits phosphorylation of STAT1. TRAF2 binds CD40, but it does not induce the expression of Bcl-2. " +
    "These results suggest that JAK2 may regulate the nuclear translocation of STAT3.",
  "Modifications":
    "Akt phosphorylates Mdm2 on serine 166, which promotes the ubiquitination and degradation of p53. " +
    "Acetylation of p53 by p300 was not detected in these cells.",
  "Abstract":
    "Control of cytokine genes by STAT3 in activated T cells.\n\n" +
    "We asked how IL-6 shapes the response of resting T cells. IL-6 induced rapid phosphorylation of STAT3 and " +
    "increased the expression of SOCS3, IL-10 and IL-21. Overexpression of SOCS3 blocked the binding of JAK1 to " +
    "gp130 and reduced IL-10 secretion. In contrast, IL-2 did not affect transcription of IL-21. " +
    "We propose that SOCS3 might limit the activation of STAT3 during inflammation.",
};
