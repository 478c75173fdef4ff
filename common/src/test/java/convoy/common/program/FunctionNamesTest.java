package convoy.common.program;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            main                                   ; main
            step.in.a.c                            ; step.in.a.c
            _Z6kernelPKsi                          ; kernel
            _ZL4stepi.in.a.cpp                     ; step.in.a.cpp
            _ZNK3dsp3FirIsLi16EE3runEPKs           ; dsp::Fir::run
            _ZN3BoxIN3dsp4ItemELNS0_4KindE12EE3getEv ; Box::get
            _ZN3dsp3FirC2Ev                        ; dsp::Fir::Fir
            _ZN3dsp3FirD1Ev                        ; dsp::Fir::~Fir
            _ZN1VixEi                              ; V::operator[]
            _Znwj                                  ; operator new
            _Z3maxIiET_S0_S0_                      ; max
            _ZSt4sortIPiEvT_S1_                    ; std::sort
            _ZNSt3__16vectorIiNS_9allocatorIiEEE9push_backB8ne190107ERKi ; std::__1::vector::push_back
            _ZN12_GLOBAL__N_14workEv               ; (anonymous namespace)::work
            _ZZ4mainENK3$_0clEi                    ; main::(lambda)::operator()
            _ZZ1fPFviEENKUlsE_clEs                 ; f::(lambda)::operator()
            _ZThn8_N1D1fEv                         ; _ZThn8_N1D1fEv
            _ZN3dsp                                ; _ZN3dsp
            _ZN1aI                                 ; _ZN1aI
            _Z                                     ; _Z
            """)
    void symbolsReadAsTheSourceNamesThem(String symbol, String name) {
        assertThat(FunctionNames.readable(symbol)).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            _Z6kernelPKsi                  ; kernel(short const*, int)
            _ZL4stepv.in.a.cpp             ; step().in.a.cpp
            _ZNK3dsp3FirIsLi16EE3runERKS1_ ; dsp::Fir<short, 16>::run(dsp::Fir<short, 16> const&) const
            _ZN3BoxIiEC2EOS0_              ; Box<int>::Box(Box<int>&&)
            _Z3maxIiET_S0_S0_              ; max<int>(T, T)
            _Z1fPFviERA4_A2_cM1AKFivES4_   ; f(void (*)(int), char (&)[4][2], int (A::*)() const, A)
            _ZZ4mainENKUlsE0_clEs          ; main::{lambda(short)#2}::operator()(short) const
            _ZN1VcviEv                     ; V::operator int()
            _Z1fIiEDTplfp_fp_ET_           ;
            _Z1fS5_                        ;
            _ZN1aI                         ;
            main                           ;
            """)
    void aSignatureHasTheTypes(String symbol, @Nullable String signature) {
        assertThat(FunctionNames.signature(symbol).orElse(null)).isEqualTo(signature);
    }

    @Test
    void aSignatureMeansOneOverload() {
        assertThat(FunctionNames.means("f(int)", "_Z1fi")).isTrue();
        assertThat(FunctionNames.means("f(int)", "_Z1fc")).isFalse();
    }

    @Test
    void aLibraryFunctionMeansItsVariants() {
        assertThat(FunctionNames.means("fclose", "fclose__files")).isTrue();
        assertThat(FunctionNames.means("filter", "filter__inner")).isFalse();
    }

    @Test
    void aNameMayLeaveOutOuterScopesAndTheFile() {
        String symbol = "_ZN3dsp3Fir3runEv.in.a.cpp";
        assertThat(new String[] {"run", "Fir::run", "dsp::Fir::run", "::dsp::Fir::run", "_ZN3dsp3Fir3runEv", symbol})
                .allMatch(name -> FunctionNames.means(name, symbol));
        assertThat(new String[] {"un", "Fir", "ir::run", "::run", "dsp::Fir::run.in.b.cpp", ""})
                .noneMatch(name -> FunctionNames.means(name, symbol));
    }
}
