/* Virtual tables, thunks, the aliases between constructors, and objects with static lifetime. */
extern unsigned log$;
struct Base$ {
    unsigned value;
    Base$(unsigned);
    ~Base$();
    virtual unsigned get() const;
};
struct Side$ { virtual unsigned side(unsigned x) { return x + 1; } };
struct Both$ : Base$, Side$ {
    Both$() : Base$(@NUMBER) {}
    unsigned get() const override { return value * 2; }
    unsigned side(unsigned x) override { @WORK return x + value; }
};
Side$ *side$();
unsigned (Base$::*getter$())() const;
////
unsigned log$;
@INLINE Base$::Base$(unsigned x) : value(x) { log$ = log$ * 5 + x; }
Base$::~Base$() { log$++; }
@INLINE unsigned Base$::get() const { return value; }
static Base$ early$(@NUMBER);
////
static Both$ both$;
@INLINE Side$ *side$() { return &both$; }
@INLINE unsigned (Base$::*getter$())() const { return &Base$::get; }
////
extern "C" unsigned check$(unsigned x) {
    {
        Both$ local;
        Base$ plain(x);
        x = (local.*getter$())() + (plain.*getter$())() + side$()->side(x) + (getter$() == &Base$::get);
    }
    return x + log$;
}
