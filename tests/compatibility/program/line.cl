typedef struct {
    float slope;
    int offset;
} Line;
