/* native: exceptions whose types must have one identity in all partitions. */
struct Fault$ { unsigned code; virtual ~Fault$() {} };
struct Worse$ : Fault$ {};
void fail$(unsigned);
unsigned local$(unsigned);
////
@INLINE void fail$(unsigned x) { @WORK Worse$ fault; fault.code = x; throw fault; }
////
namespace { struct Own$ { unsigned code; }; }
@INLINE static void raise$(unsigned x) { @WORK throw Own${x}; }
void (*volatile raiser$)(unsigned) = raise$;
@INLINE unsigned local$(unsigned x) { try { raiser$(x); raise$(x); } catch (Own$ &own) { return own.code; } return 0; }
////
extern "C" unsigned check$(unsigned x) {
    try { fail$(x); } catch (Fault$ &fault) { return local$(fault.code) + (dynamic_cast<Worse$ *>(&fault) != 0); }
    return 0;
}
